"""Does this work on that PyTorch? Measured on every release.

The public Python surface is `__version__` and `canitorch.sessions.register`. Everything else is
internal: programs use the command and its JSON.
"""

__version__ = "0.1.0"
