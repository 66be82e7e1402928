"""Each library's versions by torch releases, and what `stack --with` installs beside each."""

from packaging.specifiers import SpecifierSet

from canitorch.answers.census import Census
from canitorch.answers.stack.answer import stack_answer
from canitorch.answers.stack.questions import read_question
from canitorch.core.published import Json
from canitorch.site.census.parts import FOR_PAGES, Parts
from canitorch.subjects.libraries.reading import LibraryCensus


def library_parts(census: Census) -> Parts:
    table, measured = census.libraries, []
    for name in census.matrix.libraries if table.releases else ():
        if versions := _versions(table, name):
            fits = {torch: _fit(census, name, torch) for torch in census.installs.releases}
            measured.append(name)
            untried = len(table.versions(name)) - len(versions)
            about = {"releases": table.releases, "untried": untried}
            yield f"libraries/{name}", {"versions": versions, "fits": fits, **about}
    yield FOR_PAGES, {"libraries": measured, "library_releases": table.releases}


def _versions(table: LibraryCensus, name: str) -> list[Json]:
    """Those that were tried, the newest first."""
    found = []
    for version in reversed(table.versions(name)):
        runs = [table.runs(name, torch).get(version) for torch in table.releases]
        if any(runs):
            declares = next((each.declares for each in runs if each and each.declares), None)
            found.append(
                {
                    "version": version,
                    "released": table.released(name, version),
                    "declares": declares,
                    "declared": list(SpecifierSet(declares).filter(table.releases))
                    if declares
                    else [],
                    "runs": [each and (each.status, each.message) for each in runs],
                }
            )
    return found


def _fit(census: Census, name: str, torch: str) -> Json:
    answer = stack_answer(read_question(census, [torch], None, "linux", None, [name]))
    for fit in answer.releases or answer.reported:
        return {"command": fit.install, "remarks": fit.remarks}
    told = [*answer.why_no_library()] or [answer.conflict_in_words()]
    return {"remarks": told, "nearest": census.libraries.patch_run_for(torch)}
