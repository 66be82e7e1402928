"""Every name, argument and operator dtype of every release: measuring, storing and reading."""
