"""matrix.yaml to cells; release selectors and ranges."""
