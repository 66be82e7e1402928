"""One module a command, named after it, with a function `command`.

Every module is imported for `--help`, so each imports what does the work inside that function.
"""
