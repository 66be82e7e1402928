"""What the index and the wheels say of other packages. Nothing here is run."""
