"""A case, as its file declares it."""

import re
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from pydantic import AfterValidator, BeforeValidator, Field

from canitorch.core.matrix.model import Device
from canitorch.core.validation import Strict
from canitorch.source.patterns import Pattern

Role = Literal["repro", "workaround"]
ChangeKind = Literal["bug", "deliberate", "limitation", "misuse"]

KINDS: dict[ChangeKind | None, str] = {
    "bug": "a bug",
    "deliberate": "a deliberate change",
    "limitation": "a limitation",
    "misuse": "a caller's mistake",
}
# The reports that the project began with, which stand for a catalogue too long to print.
FOUNDING = {
    "index-put-accumulate-long": "embedding_backward on Long",
    "comparison-into-byte": "lt into Byte",
    "cpu-and-cuda-mixed": "CPU and CUDA mixed",
    "smooth-l1-double-target": "smooth_l1_loss on Double",
    "reciprocal-long": "reciprocal on Long",
}

NEEDS_CUDA = "needs CUDA"
TAKES_NO_DEVICE = "the check takes no device, so it says nothing about CUDA"


def _web_link(text: str) -> str:
    if not re.fullmatch(r"https?://[^\s\x00-\x1f/]+[^\s\x00-\x1f]*", text):
        raise ValueError("a source must be an http or https link")
    return text


def _signature(text: str) -> str:
    if not text.replace("*", "").strip():
        raise ValueError("a signature with no text would match every failure")
    return text


def _one_or_many(value: object) -> object:
    return [value] if isinstance(value, str) else value


class Reported(Strict):
    """What a thread claims. Never shown as a measurement."""

    torch: Annotated[tuple[str, ...], BeforeValidator(_one_or_many)]
    device: Device
    status: Literal["ok", "warns", "wrong", "error", "crash", "timeout"]
    check: str | None = None
    message: str | None = None
    note: str | None = None


class Claims(Strict):
    """What `CASE` says of every repro, or under `checks` of one."""

    change: ChangeKind | None = None
    signatures: tuple[Annotated[str, AfterValidator(_signature)], ...] = ()
    apis: tuple[str, ...] = ()
    patterns: tuple[Pattern, ...] = ()
    no_workaround: str | None = None
    pin_caution: str | None = None


class CheckClaims(Claims):
    workarounds: tuple[str, ...] | None = None  # of a repro; the default is all of the case's
    only_if: str | None = None  # of a workaround that not everybody can apply


class Metadata(Claims):
    sources: tuple[Annotated[str, AfterValidator(_web_link)], ...] = ()
    tags: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    only_with: tuple[str, ...] = ()  # words that a paste must hold, where its messages are common
    checks: dict[str, CheckClaims] = Field(default_factory=dict)
    cautions: dict[str, str] = Field(default_factory=dict)
    reported: tuple[Reported, ...] = ()
    split_from: str | None = None  # has no effect; case files of format 2 may hold it
    timeout: Annotated[float, Field(gt=0, le=3600)] = 30


@dataclass(frozen=True)
class Check:
    name: str
    summary: str
    code: str  # the hash that results are tied to
    source: str
    device: Device | None  # the default of its `device` argument, if it has one
    change: ChangeKind | None = None
    signatures: tuple[str, ...] = ()
    apis: tuple[str, ...] = ()
    patterns: tuple[Pattern, ...] = ()
    workarounds: tuple[str, ...] = ()  # the best first
    no_workaround: str | None = None
    pin_caution: str | None = None
    caution: str | None = None
    only_if: str | None = None

    @property
    def is_analogue(self) -> bool:
        """The meta device stands in for a GPU, so it says nothing about a release's CUDA."""
        return self.name.endswith("_meta_analogue")

    def knows(self, failure: str) -> bool:
        return any(matches(signature, failure) for signature in self.signatures)

    @property
    def role(self) -> Role:
        return "workaround" if self.name.startswith("test_workaround") else "repro"

    def reason_not_to_run(self, device: Device) -> str | None:
        if device == "cpu":
            return NEEDS_CUDA if self.device == "cuda" else None
        return None if self.device else TAKES_NO_DEVICE


@dataclass(frozen=True)
class Case:
    id: str
    topic: str
    title: str
    cause: str
    meta: Metadata
    checks: tuple[Check, ...]
    source: str
    content: bytes  # as hashed, whatever happens to the file during a run
    path: Path

    @cached_property
    def repros(self) -> list[Check]:
        return [check for check in self.checks if check.role == "repro"]

    @property
    def workarounds(self) -> list[Check]:
        return [check for check in self.checks if check.role == "workaround"]

    @property
    def subjects(self) -> list[Check]:
        """The checks that advice speaks of."""
        return self.repros or list(self.checks)

    def claims_about(self, check: Check) -> list[Reported]:
        """A claim that names no check goes to the first repro that can run on its device."""

        def subject(claim: Reported) -> str:
            able = (each for each in self.subjects if not each.reason_not_to_run(claim.device))
            return claim.check or next(able, self.subjects[0]).name

        return [claim for claim in self.meta.reported if subject(claim) == check.name]


class ListedCase(NamedTuple):
    """Enough to pick a case without reading its file."""

    id: str
    topic: str
    path: str
    apis: list[str]
    signatures: list[str]


def matches(signature: str, text: str) -> bool:
    """Whether the signature's pieces, between its stars, occur in the text in order."""
    text, position = " ".join(text.split()), 0
    for piece in _pieces(signature):
        position = text.find(piece, position)
        if position < 0:
            return False
        position += len(piece)
    return True


@cache
def _pieces(signature: str) -> list[str]:
    return " ".join(signature.split()).split("*")
