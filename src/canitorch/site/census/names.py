"""Every stored name, for `names.js` to resolve as `api` does. A question loads a few shards."""

from functools import cache

from canitorch.answers.api import naming
from canitorch.answers.api.keyword import MOST_NAMES, names_taking
from canitorch.answers.census import Census
from canitorch.answers.fixes.successors import told_successors
from canitorch.answers.why.missing_names import owners
from canitorch.core.grouping import grouped
from canitorch.core.published import Json
from canitorch.site.census.name_changes import KeywordHistories, NameChanges
from canitorch.site.census.parts import FOR_PAGES, Histories, Parts
from canitorch.site.census.prepared_answers import name_errors
from canitorch.store.records import NEVER_MEASURED
from canitorch.subjects.names.model import NameEntry
from canitorch.subjects.names.resolving import NOT_LOOKED_AT, Signatures

SHARDS = 128
READ_BY_RESOLVE = {
    "kind",
    "alias",
    "state",
    "message",
    "importable",
    "needs_import",
    "open",
    "bases",
}


def name_change_parts(census: Census) -> Parts:
    names, keywords, changes = census.names, KeywordHistories(census), NameChanges(census)
    yield from name_errors(census, keywords)
    yield "keywords", keywords.data()
    told = {name: list(told_successors(names, name)) for name in names.names_with_messages()}
    yield (
        FOR_PAGES,
        {
            "name_releases": names.releases,
            "name_states": changes.states(),
            "name_news": changes.news(keywords),
            "modules": changes.modules(),
            "successors": {name: fixes for name, fixes in told.items() if fixes},
        },
    )


def name_parts(census: Census) -> Parts:
    public = [name for each in census.names.packages for name in census.names.public_names(each)]
    yield "public-names", {"names": public}
    yield (
        "takers",
        {each: names_taking(census.names, each) for each in sorted(census.names.options())},
    )
    stored = (name for each in census.names.packages for name in census.names.names(each))
    shards = grouped((_shard_of(name.rpartition(".")[0]), name) for name in stored)
    for at in range(SHARDS):
        values = Histories[NameEntry | None](lambda each: each)
        names = {name: values.history(census.names.entries(name)) for name in shards.get(at, ())}
        yield f"entries/{at}", {"names": names, "values": list(map(_entry, values.values))}
    builds = {package: census.names.builds(package) for package in census.names.packages}
    yield "lost-names", {"names": census.names.lost_names}
    yield "census", _rules(census) | {"builds": builds}
    yield (
        "classes",
        {
            last: found
            for last in census.names.by_last_part
            if (found := owners(census.names, last))
        },
    )


@cache
def _shard_of(owner: str) -> int:
    return sum(map(ord, owner)) % SHARDS


def _entry(entry: NameEntry | None) -> Json | None:
    if entry is None:
        return None
    found = {
        field: value for field, value in vars(entry).items() if value and field in READ_BY_RESOLVE
    }
    if entry.signatures:
        arguments = Signatures(entry.signatures, entry.tolerated)
        found["arguments"] = {
            "signatures": [", ".join(each) for each in entry.signatures],
            "defaults": list(arguments.defaults.items()),
            "others": arguments.takes_any_keyword or entry.tolerated,
        }
    return found


def _rules(census: Census) -> Json:
    return {
        "shards": SHARDS,
        "known": census.known,
        "releases": census.names.releases,
        "other_builds": census.other_builds("cpu"),
        "not_looked_at": NOT_LOOKED_AT,
        "never_measured": NEVER_MEASURED,
        "libraries": census.packages.by_module,
        "most_takers": MOST_NAMES,
        "owners": naming.usual_owners(census.names),
        "suggestions": naming.MAX_SUGGESTIONS,
        "least_likeness": naming.LEAST_LIKENESS,
        "versions": {
            package: {
                t: version for t in census.known if (version := census.names.version_of(package, t))
            }
            for package in census.names.packages[1:]
        },
        "companions": list(census.matrix.companions),
    }
