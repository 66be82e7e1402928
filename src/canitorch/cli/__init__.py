"""Arguments and printing, no logic."""

from canitorch.cli.app import main

__all__ = ["main"]
