"""What `stack` says of the libraries that were asked for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from packaging.requirements import Requirement
from packaging.version import Version

from canitorch.core.releases import ReleaseSet
from canitorch.subjects.libraries.reading import LibraryCensus


@dataclass(frozen=True)
class LibraryFit:
    """The versions that were asked for, by how their use ended beside one release."""

    works: list[str]
    fails: list[str]


def library_fit(libraries: LibraryCensus, wanted: Requirement, torch: str) -> LibraryFit:
    works, fails = (libraries.with_status(wanted.name, torch, each) for each in ("works", "fails"))
    return LibraryFit(list(wanted.specifier.filter(works)), list(wanted.specifier.filter(fails)))


def library_in_words(
    libraries: LibraryCensus, wanted: Requirement, torch: str, python: str | None
) -> str:
    """The one that is installed, and what became of the next that was tried."""
    chosen = libraries.newest_for(wanted.name, torch, wanted.specifier, python)
    assert chosen
    runs = libraries.runs(wanted.name, torch)
    later = [each for each in wanted.specifier.filter(runs) if Version(each) > Version(chosen)]
    ran_on = libraries.python_for(wanted.name, chosen, torch)
    told = f"{wanted.name} {chosen} ran beside it, on Python {ran_on}."
    for version in later[:1]:
        run = runs[version]
        fate = {
            "works": f"ran too, but an installer refuses it: it requires torch{run.declares}",
            "fails": f"fails: {run.message}",
            "not-run": f"was not run: {run.message}",
        }
        if version in libraries.installable(wanted.name, torch):
            fate["works"] = f"ran too, but does not install on Python {python}."
        told += f" {version} {fate[run.status]}"
    return told


def why_none_fits(
    libraries: LibraryCensus, wanted: Requirement, releases: Sequence[str]
) -> Iterator[str]:
    """Where nothing is known, or an error is, the nearest that was run."""
    name, measured = wanted.name, libraries.releases & releases
    if not measured:
        patches = libraries.releases & [libraries.patch_run_for(each) or "" for each in releases]
        nearest = f" They were beside {patches}." if patches else ""
        yield f"No library was run beside torch {libraries.releases.of(releases)}.{nearest}"
        return
    runs = {torch: libraries.runs(name, torch) for torch in measured}
    asked = [(t, v) for t, own in runs.items() for v in wanted.specifier.filter(own)]
    for torch, version in asked[-1:]:
        if (run := runs[torch][version]).status == "works":
            if version not in libraries.installable(name, torch):
                yield f"{name} {version} ran beside {torch}, but it requires torch{run.declares}."
        else:
            fate = "fails" if run.status == "fails" else "was not run"
            yield f"{name} {version} {fate} beside {torch}: {run.message}"
            if newest := libraries.installable(name, torch)[-1:]:
                yield f"The newest that ran there is {newest[0]}."
    if not asked:
        tried = ReleaseSet({v for own in runs.values() for v in own}, libraries.versions(name))
        yield f"{wanted} was not run.{_nearest(tried, wanted)}"


def _nearest(tried: Sequence[str], wanted: Requirement) -> str:
    named = [Version(each.version.removesuffix(".*")) for each in wanted.specifier]
    below = [each for each in tried if named and Version(each) < min(named)]
    nearest = [*below[-1:], *tried[len(below) :][:1]]
    return f" The nearest that were: {', '.join(nearest)}." if nearest else ""
