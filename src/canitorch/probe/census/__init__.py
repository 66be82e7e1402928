"""The census of one cell: its names, their arguments and its operators."""
