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


def launch(playwright):
    return playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
