"""Where this canitorch was installed from. It is on no index, so its bare name is never used."""

import json
import re
from importlib.metadata import Distribution
from pathlib import Path
from urllib.parse import urlsplit

from packaging.requirements import InvalidRequirement, Requirement

from canitorch.errors import BadInput

NAME = "canitorch"


def installed_from(distribution: Distribution) -> str | None:
    """As an address that pip takes, or None if the installer did not record one."""
    recorded = json.loads(distribution.read_text("direct_url.json") or "{}")
    if "url" not in recorded:
        return None
    address = _without_secrets(recorded["url"])
    if vcs := recorded.get("vcs_info"):
        address = f"{vcs['vcs']}+{address}@{vcs['commit_id']}"
    folder = recorded.get("subdirectory")
    return f"{address}#subdirectory={folder}" if folder else address


def given_origin(text: str) -> str:
    if "://" not in text:
        path = Path(text).expanduser()
        if not path.exists():
            raise BadInput(
                f"--install-from {text} is no file, folder or address",
                "Give a wheel, a checkout, or an address like git+https://HOST/REPOSITORY@TAG.",
            )
        return path.resolve().as_uri()
    try:
        valid = Requirement(f"{NAME} @ {text}").url == text and text.isprintable()
        has_secret = _without_secrets(text) != text
    except (InvalidRequirement, ValueError):
        valid = has_secret = False
    if not valid:
        raise BadInput("--install-from is no address that pip takes", "Write spaces as %20.")
    if has_secret:
        raise BadInput(
            "--install-from holds a credential or a query, and goes into a file that you commit",
            "Leave it out, and give it to git or pip in another way.",
        )
    return text


def is_local(address: str) -> bool:
    return urlsplit(address).scheme.endswith("file")


def _without_secrets(address: str) -> str:
    """ssh's `git@` is none."""
    return re.sub(r"(?<=://)(?!git@)[^/]*@|\?[^#]*", "", address)
