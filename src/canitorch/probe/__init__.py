"""All that runs inside a cell: Python 3.6, the standard library, pytest and torch only.

The host copies this package into a job's folder under another name, so imports here are relative.
A kind of job is a module with `run(job)` and `IMPORTS_TORCH`. It talks to the host in events.
"""
