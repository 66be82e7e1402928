"""The order of the front page's cases, and the labels of the axis that they share."""

from collections.abc import Sequence
from dataclasses import dataclass

from canitorch.core.releases import fold, minor_of
from canitorch.subjects.cases.model import FOUNDING, Case

# Model-labelled, from how often their errors came up in public threads. It is no count.
MOST_MET = """
load-weights-only-default torch-six-removed optimizer-step-between-backwards integer-true-division
topk-accuracy-view dataloader-iter-next plateau-scheduler-verbose one-minus-bool-mask
thc-header-removed
""".split()
LEADING = [*MOST_MET, *FOUNDING]
LABELS_ON_A_SCREEN, LABELS_ON_A_PHONE = 18, 7


@dataclass(frozen=True)
class Tick:
    label: str
    builds: int
    room: str  # where its label fits: "phone", "screen" or "none"


def most_met_first(cases: Sequence[Case]) -> list[Case]:
    """After the leading ones, by the number of reports that a case links to."""
    places = {name: at for at, name in enumerate(LEADING)}
    return sorted(cases, key=lambda e: (places.get(e.id, len(places)), -len(e.meta.sources)))


def ticks_of(builds: Sequence[str], releases: Sequence[str]) -> list[Tick]:
    """One for each minor version, or on a short axis for each build."""

    def label_of(torch: str) -> str:
        if torch not in releases:
            return "other"
        return minor_of(torch) if len(builds) > LABELS_ON_A_PHONE else torch

    runs = fold(builds, label_of)
    starts = {builds.index(run.releases[0]): run.value for run in runs}
    on_phone = _spaced(starts, len(builds), LABELS_ON_A_PHONE, [])
    on_screen = _spaced(starts, len(builds), LABELS_ON_A_SCREEN, on_phone)
    return [
        Tick(
            run.value,
            len(run.releases),
            "phone" if at in on_phone else "screen" if at in on_screen else "none",
        )
        for at, run in zip(starts, runs, strict=True)
    ]


def _spaced(starts: dict[int, str], length: int, labels: int, taken: Sequence[int]) -> list[int]:
    """A major version's first is always labelled."""
    chosen, distance = list(taken), round(length / labels)
    for at in sorted(starts, key=lambda at: not starts[at].endswith(".0")):
        if all(abs(at - other) >= distance for other in chosen) and length - at >= distance / 2:
            chosen.append(at)
    return chosen
