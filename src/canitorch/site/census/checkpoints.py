"""The table of checkpoints, as the site's scripts take it."""

from collections.abc import Sequence
from itertools import pairwise

from canitorch.answers.census import Census
from canitorch.answers.checkpoints.between_releases import Transfer, outcome_of, status_of
from canitorch.core.grouping import Numbered
from canitorch.core.published import Json
from canitorch.site.census.parts import FOR_PAGES, Parts
from canitorch.subjects.checkpoints.model import Loading
from canitorch.subjects.checkpoints.reading import CheckpointCensus


def checkpoint_parts(census: Census) -> Parts:
    table = census.checkpoints
    grid, outcomes = _grid(table)
    transfers = _transfers(grid, outcomes)
    yield "checkpoints", grid
    yield "transfers", transfers

    def told(saver: str, loader: str) -> Json | None:
        at = transfers["pairs"].get(saver, {}).get(loader)
        return None if at is None else {"saver": saver, "loader": loader, **transfers["told"][at]}

    news = {b: list(filter(None, [told(a, b), told(b, a)])) for a, b in pairwise(table.releases)}
    kinds = table.kinds if table.releases else []
    yield (
        FOR_PAGES,
        {"checkpoint_kinds": kinds, "checkpoint_releases": table.releases, "checkpoint_news": news},
    )


def _transfers(grid: Json, outcomes: Sequence[Loading | None]) -> Json:
    """What `diff` says of each pair. Most pairs end alike, and are worded once."""
    ends = Numbered[tuple[tuple[str, int], ...]]()
    pairs: dict[str, dict[str, int]] = {}
    for saver in grid["savers"]:
        rows = {k: grid["rows"][own[saver]] for k, own in grid["kinds"].items() if saver in own}
        for at, loader in enumerate(grid["releases"]):
            if end := tuple((kind, row[at]) for kind, row in rows.items() if outcomes[row[at]]):
                pairs.setdefault(saver, {})[loader] = ends.number(end)
    found = (
        Transfer("", "", {k: each for k, at in end if (each := outcomes[at])})
        for end in ends.values
    )
    return {"pairs": pairs, "told": [{"tally": e.tally, "troubles": e.troubles} for e in found]}


def _grid(table: CheckpointCensus) -> tuple[Json, list[Loading | None]]:
    """A row is an outcome for each of `releases`, and a kind has a row for each of its savers."""
    outcomes, rows = Numbered[Loading | None](), Numbered[tuple[int, ...]]()
    kinds: dict[str, dict[str, int]] = {kind: {} for kind in table.kinds}
    for files in table.alike:
        row = rows.number(tuple(outcomes.number(files.loaded.get(t)) for t in table.releases))
        kinds.get(files.kind, {}).update(dict.fromkeys(files.saved_on, row))
    return {
        "known": table.known,
        "releases": table.releases,
        "savers": table.savers,
        "kinds": kinds,
        "rows": rows.values,
        "outcomes": [each and _outcome(each) for each in outcomes.values],
    }, outcomes.values


def _outcome(loading: Loading) -> Json:
    status = status_of(loading.best)
    is_trusted = status == "ok" and loading.needs_trust
    return {
        "look": "warns" if is_trusted else status,
        "words": outcome_of(loading),
        "message": (loading.default if is_trusted else loading.best).message,
        "fails": loading.best.fails,
        "default": {
            "look": status_of(loading.default),
            "words": outcome_of(Loading(default=loading.default)),
            "message": loading.default.message,
        },
    }
