"""From what a user types to findings."""

import re

from canitorch.census.values import StoredValues
from canitorch.common.errors import BadInput
from canitorch.common.project import Project
from canitorch.lookup.values.families import family_of
from canitorch.lookup.values.findings import Finding, all_findings, findings_between
from canitorch.matrix.loading import load_project_matrix
from canitorch.matrix.selectors import select_release
from canitorch.matrix.spelling import names_a_release
from canitorch.results.loading import open_store

FINDING_ID = re.compile(r"([a-z][a-z0-9-]*)-(\d+\.\d+\.\d+)")
MAX_SHOWN = 100


def open_values(project: Project) -> StoredValues:
    values = StoredValues(load_project_matrix(project), open_store(project).layers)
    if not values.releases:
        raise BadInput("this store holds no census of values", "Take one with `canitorch census`.")
    return values


def search(values: StoredValues, what: str | None, since: str | None) -> list[Finding]:
    is_release = bool(what and names_a_release(what))
    if since and not is_release:
        raise BadInput("--from needs a second release", "Write it like: values 2.6 --from 1.13.")
    if what is None:
        return all_findings(values)
    if is_release:
        after = _measured(values, what)
        if since:
            return findings_between(values, _measured(values, since), after)
        return [each for each in all_findings(values) if each.release == after]
    if match := FINDING_ID.fullmatch(what):
        return _with_id(values, *match.groups())
    family = family_of(re.sub(r"^transforms\.", "torchvision.transforms.", what.removesuffix("()")))
    if not values.has(lambda name: family_of(name) == family):
        raise BadInput(
            f"the census of values makes no call of '{what[:MAX_SHOWN]}'", "Check the name."
        )
    return [each for each in all_findings(values) if family in map(family_of, each.names)]


def _with_id(values: StoredValues, word: str, release: str) -> list[Finding]:
    """`api` names a finding after the operator asked about, which may be folded into another."""
    of_release = [each for each in all_findings(values) if each.release == release]
    found = [each for each in of_release if each.cause.word == word]
    found = found or [each for each in of_release if word in map(family_of, each.names)]
    if not found:
        raise BadInput(f"there is no finding {word}-{release}", f"Try: canitorch values {release}")
    return found[:1]


def _measured(values: StoredValues, text: str) -> str:
    release = select_release(values.matrix, text)
    if release not in values.releases:
        raise BadInput(f"the values of {release} were not measured", "Use `canitorch census`.")
    return release
