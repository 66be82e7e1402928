"""Whose code a traceback went through: an installed package's, or the user's own."""

import re

# A frame as Python, IPython and pytest print it, or the module that a lazy package failed to load.
FRAME = re.compile(
    r"""(?P<path>[^\s"'(\[]{1,400}\.py)(?:"?, line \d|:\d+:? |\]?(?:\(\S{0,400}\))? in [\w<])"""
    r"|Failed to import (?P<lazy>\w+)\.[\w.]+ because"
)
INSTALLED = re.compile(r"(?:site|dist)-packages[\\/]+(?:[\w.+-]+\.egg[\\/]+)?(\w+)")
STANDARD = re.compile(r"(?i)[\\/]lib(?:64)?[\\/]+(?:python[\d.]+[\\/]+)?\w+(?:[\\/]+\w+)?\.py$")
BETWEEN = ("torch", "importlib", "typing_extensions")
OWN = ""
LAST_CHARACTERS = 20_000


class Frames:
    def __init__(self, text: str) -> None:
        self.owners: list[str] = []  # top-level modules, the outermost first
        names_a_package = "packages" in text or "Failed to import" in text
        for found in FRAME.finditer(text[-LAST_CHARACTERS:]) if names_a_package else ():
            if installed := INSTALLED.search(found["path"] or ""):
                self.owners.append(installed[1])
            elif found["lazy"] or not STANDARD.search(found["path"]):
                self.owners.append(found["lazy"] or OWN)

    def caller_of(self, package: str) -> str | None:
        """The installed package with the last frame outside this one. None for the user's code."""
        between = (package, *BETWEEN)
        return next((each for each in reversed(self.owners) if each not in between), OWN) or None
