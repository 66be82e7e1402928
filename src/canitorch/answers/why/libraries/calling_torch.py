"""A library's own line fails on the user's torch. Either of the two can move."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from packaging.version import Version

from canitorch.answers.fixes.fix import Fix
from canitorch.answers.fixes.installing import install_one_of
from canitorch.answers.why.libraries.pinning import best_of, pinned, stated_version
from canitorch.answers.why.pasted_setup import PastedSetup
from canitorch.answers.why.signs.table import Advice
from canitorch.source.distributions import DISTRIBUTIONS
from canitorch.subjects.installs.stacks import nearest


@dataclass(frozen=True)
class TorchChange:
    told: str  # a sentence
    works: Sequence[str]
    fails: Sequence[str]
    mark: str  # a word that a run's message holds if it failed in this way
    companion: str | None = None  # that has the name


def explain_call(setup: PastedSetup, caller: str, change: TorchChange) -> Advice:
    torch = setup.torch if setup.torch and setup.torch in change.fails else change.fails[-1]
    later = [each for each in change.works if Version(each) > Version(torch)]
    package = DISTRIBUTIONS.get(caller, caller)
    working = [each for each in setup.stacks if each.torch in change.works]
    companions = tuple({change.companion, caller} & {*setup.census.matrix.companions})
    of_torch = install_one_of(
        nearest(working, torch),
        what=f"Or keep {package}, with the nearest torch that fits",
        companions=companions or None,
    )
    if caller in companions:
        own = f"This {package} is for another torch. To keep yours, this prints the command:"
        of_library = [Fix(own, "canitorch doctor")]
    elif later:
        of_library = list(_older(setup, package, change, torch, later[0]))
    else:
        of_library = list(_newer(setup, package, change))
    # With their torch unknown, no older library is sure to fit it.
    fixes = [of_torch, *of_library] if later and not setup.torch else [*of_library, of_torch]
    summary = f"{package} uses what your torch lacks. {change.told}"
    return Advice("library", summary, setup.settled(fixes))


def _older(
    setup: PastedSetup, package: str, change: TorchChange, torch: str, since: str
) -> Iterator[Fix]:
    """Before the first that failed so. If none did, from before any torch had it."""
    census, yours = setup.census, "your torch" if setup.torch else f"torch {torch}"
    run_on = census.libraries.patch_run_for(torch) if package in census.matrix.libraries else None
    runs = census.libraries.runs(package, run_on) if run_on else {}
    day = census.packages.released("torch", since)
    if failed := [version for version, run in runs.items() if change.mark in run.message]:
        fitting = census.libraries.installable(package, run_on or "")
        older = [each for each in fitting if Version(each) < Version(failed[0])]
    else:
        older = census.packages.versions(package).where(
            lambda each: "" < census.packages.released(package, each) < day
        )
    if own := stated_version(setup, package):
        older = [each for each in older if Version(each) < Version(own)]
    if version := best_of(setup, package, older[::-1]):
        yield pinned(setup, f"Or keep {yours}, with an older {package}", package, version)
    else:
        yield Fix(f"Or keep your torch, with a {package} from before {day or f'torch {since}'}.")


def _newer(setup: PastedSetup, package: str, change: TorchChange) -> Iterator[Fix]:
    table = setup.census.libraries
    mended = table.mended_since(package, change.mark) if package in table.matrix.libraries else []
    if version := best_of(setup, package, mended):
        yield pinned(setup, f"Upgrade {package} to one that no longer fails so", package, version)
    elif package in DISTRIBUTIONS.values():
        kept = f" torch=={setup.torch}" if setup.torch else ""
        command = f"{' '.join(setup.installer.wheels)} --upgrade {package}{kept}"
        yield Fix(f"Upgrade {package}. Whether a newer one has mended it is not known:", command)
    else:
        yield Fix(f"Upgrade {package}, if a newer one exists.")
