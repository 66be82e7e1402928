"""A user's own code on many cells: `try`, `bisect` and `new`."""
