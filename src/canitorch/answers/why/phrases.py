"""The patterns and sentences of phrases.yaml."""

import re
from pathlib import Path

from canitorch.answers.why.frames import Frames
from canitorch.core.yaml_text import own_table
from canitorch.source.distributions import DISTRIBUTIONS

PHRASES = own_table(Path(__file__).with_name("phrases.yaml"))
SENTENCES: dict[str, str] = PHRASES["sentences"]


def search(pattern: str, text: str) -> re.Match[str] | None:
    return re.search(PHRASES["patterns"][pattern], text, re.ASCII)


def next_step(text: str, torch: str | None) -> str | None:
    """One that fits the kind of error. The last is for the user's own code."""
    *kinds, own_code = PHRASES["next steps"]
    step: str | None = next((e["say"] for e in kinds if re.search(e["if"], text)), None)
    if not step and (package := DISTRIBUTIONS.get(Frames(text).caller_of("torch") or "")):
        return SENTENCES["in a library"].format(package=package, torch=torch or "RELEASE")
    return step or (own_code["say"] if re.search(own_code["if"], text) else None)
