"""Whether the files of one release load on another, for `diff` and the site."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from textwrap import shorten

from canitorch.core.grouping import grouped
from canitorch.core.text import counted
from canitorch.render.blocks import Blocks, Line, quoted
from canitorch.subjects.checkpoints.model import Attempt, Loading
from canitorch.subjects.checkpoints.reading import (
    FAMILIES,
    CheckpointCensus,
    family_of_file,
    subject_of,
)

NEEDS_TRUST = "weights_only=False"
MAX_SUBJECTS = 4
MAX_MESSAGE = 160


def status_of(attempt: Attempt) -> str:
    """In the words of the cases' table."""
    return "not-run" if attempt.status == "unknown" else attempt.status


def outcome_of(loading: Loading) -> str:
    """A few words for all that one release did with one file."""
    best = loading.best
    if best.status == "error":
        return "loads, then fails" if best.loads else "does not load"
    if best.status == "ok":
        return f"needs {NEEDS_TRUST}" if loading.needs_trust else "works"
    words = {"differs": "gives other numbers", "crash": "crashes", "timeout": "hangs"}
    return (words | {"absent": "loads, and has no use there"}).get(best.status, "was not run")


@dataclass(frozen=True)
class Load:
    status: str
    message: str | None
    loads: bool

    @staticmethod
    def of(attempt: Attempt) -> "Load":
        return Load(status_of(attempt), attempt.message or None, attempt.loads)


@dataclass(frozen=True)
class LoadedFile(Load):
    """By a plain torch.load."""

    kind: str
    saved_on: str
    loaded_on: str
    trusted: Load  # the same, with weights_only=False where that is needed


@dataclass(frozen=True)
class Trouble:
    """Kinds of file that end alike, and do not simply work."""

    kinds: list[str]
    in_words: str
    outcome: str
    fails: bool  # or else they need weights_only=False
    message: str


@dataclass(frozen=True)
class Transfer:
    """Every kind of file that one release saved, on another."""

    saved_on: str
    loaded_on: str
    loadings: dict[str, Loading]  # by kind

    @property
    def tally(self) -> str:
        tried = [each for each in self.loadings.values() if each.best.status != "absent"]
        working = [each for each in tried if each.best.status == "ok"]
        trusted = sum(each.needs_trust for each in working)
        told = f"{len(working) - trusted} of {counted(len(tried), 'kind')} work"
        if trusted:
            told += f" with a plain torch.load, and {trusted} more only with {NEEDS_TRUST}"
        return told

    @property
    def troubles(self) -> list[Trouble]:
        """Failures first."""
        alike = grouped(
            ((outcome_of(each), each.best.fails, shorten(each.best.message, MAX_MESSAGE)), kind)
            for kind, each in self.loadings.items()
            if each.best.fails or (each.needs_trust and each.best.status == "ok")
        )
        found = [Trouble(e, kinds_in_words(e, self.loadings), *end) for end, e in alike.items()]
        return sorted(found, key=lambda each: not each.fails)

    @property
    def files(self) -> Iterator[LoadedFile]:
        for kind, each in self.loadings.items():
            plain, trusted = Load.of(each.default), Load.of(each.best)
            about = kind, self.saved_on, self.loaded_on
            yield LoadedFile(plain.status, plain.message, plain.loads, *about, trusted)

    def view(self) -> Blocks:
        yield Line(f"Saved on {self.saved_on}, loaded on {self.loaded_on}: {self.tally}.", indent=2)
        for each in self.troubles:
            yield Line(f"{each.in_words}: {each.outcome}", indent=4)
            if each.message:
                yield Line(quoted(each.message, "faint"), indent=6)


def kinds_in_words(kinds: Sequence[str], among: Collection[str]) -> str:
    parts = []
    for family, members in grouped((family_of_file(kind), kind) for kind in kinds).items():
        total = sum(family_of_file(kind) == family for kind in among)
        if len(members) > MAX_SUBJECTS or len(members) == total > 1:
            subjects = "all" if len(members) == total else f"{len(members)} of {total}"
        else:
            subjects = ", ".join(map(subject_of, members))
        parts.append(f"{FAMILIES[family]} ({subjects})")
    return "; ".join(parts)


def transfers(checkpoints: CheckpointCensus, first: str, second: str) -> list[Transfer]:
    """Both ways, as far as they were measured."""
    found = []
    for saved_on, loaded_on in dict.fromkeys([(first, second), (second, first)]):
        tried = {
            kind: checkpoints.loaded(kind, saved_on).get(loaded_on) for kind in checkpoints.kinds
        }
        if loadings := {kind: each for kind, each in tried.items() if each}:
            found.append(Transfer(saved_on, loaded_on, loadings))
    return found
