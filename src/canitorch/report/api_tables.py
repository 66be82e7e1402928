"""The census, folded for the pages that look it up. A history is [[first column, value], ...]."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import pairwise

from canitorch.census.model import DTYPES
from canitorch.census.names import Name
from canitorch.census.reading import Census
from canitorch.matrix.model import DEVICES, Device
from canitorch.matrix.ranges import describe
from canitorch.report.timeline import first_line
from canitorch.results.document import Json


@dataclass
class NameNews:
    previous: str
    names: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


class Values:
    """Numbers each distinct value, so that it is written once."""

    def __init__(self) -> None:
        self.numbers: dict[Hashable, int] = {}

    def history(self, values: Iterable[Hashable]) -> list[tuple[int, int]]:
        history: list[tuple[int, int]] = []
        for position, value in enumerate(values):
            number = self.numbers.setdefault(value, len(self.numbers))
            if not history or history[-1][1] != number:
                history.append((position, number))
        return history


class NameTables:
    def __init__(self, census: Census) -> None:
        self._census = census
        self._columns = [*census.known, *census.other_builds("cpu")]
        self._histories = {
            name: {torch: census.lookup(name, torch) for torch in self._columns}
            for name in census.public_names()
        }

    def states(self) -> Json:
        values = Values()
        names = {
            name: values.history((each.state, each.message) for each in history.values())
            for name, history in self._histories.items()
        }
        return {
            "columns": self._columns,
            "releases": len(self._census.known),
            "names": names,
            "values": [(state, first_line(message)) for state, message in values.numbers],
        }

    def arguments(self) -> Json:
        found = {name: self._arguments(history) for name, history in self._histories.items()}
        return {name: each for name, each in found.items() if each}

    def news(self) -> dict[str, NameNews]:
        """By release, against the one that was measured before it."""
        news = {torch: NameNews(previous) for previous, torch in pairwise(self._census.releases)}
        for name, history in self._histories.items():
            for torch, each in news.items():
                if heading := _change(history[each.previous], history[torch]):
                    each.names[heading].append(name)
        return news

    def _arguments(self, history: Mapping[str, Name]) -> Json | None:
        """The newest signatures, and each keyword that some release surely refuses."""
        releases = defaultdict(list)
        newest = None
        for torch in self._census.releases:
            if history[torch].works and (arguments := history[torch].arguments):
                releases[arguments].append(torch)
                newest = torch, arguments
        if not newest:
            return None
        keywords = {}
        for keyword in dict.fromkeys(word for each in releases for word in each.defaults):
            answers = defaultdict(list)
            for arguments, members in releases.items():
                answers[arguments.accepts(keyword)] += members
            if False in answers:
                keywords[keyword] = [
                    describe(answers[each], self._columns) for each in (True, False)
                ]
        signatures = [", ".join(each) for each in newest[1].signatures]
        return {"torch": newest[0], "signatures": signatures, "keywords": keywords}


def measured_operators(census: Census) -> dict[Device, list[str]]:
    """By device, the builds whose operators were called."""
    builds = {
        device: [*census.operator_releases(device), *census.other_builds(device)]
        for device in DEVICES
    }
    columns = {
        device: [torch for torch in each if census.column(torch, device)]
        for device, each in builds.items()
    }
    return {device: each for device, each in columns.items() if each}


def operators_data(census: Census) -> Json:
    return {device: _operators(census, device) for device in measured_operators(census)}


def _operators(census: Census, device: Device) -> Json:
    columns = [*census.known, *census.other_builds(device)]
    values = Values()

    def call(name: str, dtype: str, torch: str) -> Hashable:
        each = census.operator(name, dtype, torch, device)
        return each.status, each.message, each.result, each.backward, each.backward_message

    operators = {
        name: {
            dtype: values.history(call(name, dtype, torch) for torch in columns) for dtype in DTYPES
        }
        for name in census.operators(device)
    }
    provenance = {t: each.provenance for t in columns if (each := census.column(t, device))}
    return {
        "columns": columns,
        "releases": len(census.known),
        "hardware": {torch: each.gpu or each.cpu for torch, each in provenance.items()},
        "operators": operators,
        "values": list(values.numbers),
    }


def _change(before: Name, after: Name) -> str | None:
    if before.works and after.gone:
        return "removed"
    if before.gone and after.works:
        return "added"
    is_new = before.works and after.works and before.state is not after.state
    return "deprecated" if is_new and after.state == "deprecated" else None
