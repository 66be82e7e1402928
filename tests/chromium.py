"""Starts the system's Chromium, for the browser tests and the site's benchmark."""

import shutil

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def program():
    """The build without a browser's own interface opens pages in half the time."""
    return shutil.which("chromium-headless-shell") or shutil.which("chromium")


def launch(playwright):
    return playwright.chromium.launch(executable_path=program(), args=QUIET)
