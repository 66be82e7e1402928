"""Reads the tables of names. Nothing is read until it is asked for.

Names are written in full: `torch.nn.functional.gelu`, `torchvision.ops.nms`. A companion's are
those of its newest version for each torch. They belong to a build, and hold for every device.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

from canitorch.core.grouping import grouped
from canitorch.core.matrix.model import Matrix
from canitorch.core.releases import ReleaseSet, Span
from canitorch.store.census.reading import TableReader
from canitorch.store.records import NEVER_MEASURED
from canitorch.subjects.names.model import ATTRIBUTES, COMPANION_NAMES, NAMES, NameEntry
from canitorch.subjects.names.resolving import Entries, Name, State, resolve, resolve_module

Follow = Callable[[str, Entries], Name]

UNMEASURED_NAME = Name(State.UNKNOWN, message=NEVER_MEASURED)


class NameCensus:
    def __init__(self, matrix: Matrix, stores: Sequence[Path]) -> None:
        """Of one set-up in two stores, the later store's is read."""
        self.matrix = matrix
        self.known = matrix.known
        self._names = TableReader(NAMES, stores, matrix)
        self._companion_names = TableReader(COMPANION_NAMES, stores, matrix)
        self._attributes = TableReader(ATTRIBUTES, stores, matrix)
        self._histories = cache(self._history)
        self._spans = cache(self._follow)
        self._by_option = cache(self._options)
        self.public_names = cache(self._public_names)

    @cached_property
    def releases(self) -> ReleaseSet:
        return self._names.releases

    @property
    def other_builds(self) -> list[str]:
        """Nightlies and builds outside the matrix. They can be looked up, but are in no list."""
        return [torch for torch in self._names.shown if torch not in self.known]

    @cached_property
    def packages(self) -> list[str]:
        """Those whose names it knows: torch, and the matrix's companions."""
        return ["torch", *(name.replace("-", "_") for name in self.matrix.companions)]

    def version_of(self, name: str, torch: str) -> str | None:
        """That of the companion which a name belongs to, as it was measured beside this release."""
        package, column = name.partition(".")[0], self._companion_names.columns.get(torch)
        pins = column.setup.pins if column else ()
        return next((p.partition("==")[2] for p in pins if p.startswith(f"{package}==")), None)

    def describe(self, name: str, releases: Collection[str]) -> str:
        """As ranges of torch, which for a companion's name follow its own versions."""
        of_torch, package = str(self.known.of(releases)), name.partition(".")[0]
        if package == "torch" or not releases:
            return of_torch
        versions = {t: version for t in self.known if (version := self.version_of(name, t))}
        own = {versions[torch] for torch in releases if torch in versions}
        ranges = str(ReleaseSet(own, list(dict.fromkeys(versions.values()))))
        return f"{package} {ranges} (torch {of_torch})" if own else f"torch {of_torch}"

    def lookup(self, name: str, torch: str) -> Name:
        """An attribute path, or all of `from a.b import c`. Aliases and bases are followed."""
        return self._histories(name, resolve).get(torch, UNMEASURED_NAME)

    def module(self, name: str, torch: str) -> Name:
        """The module of `import a.b`, or the `a.b` of `from a.b import c`."""
        return self._histories(name, resolve_module).get(torch, UNMEASURED_NAME)

    def history(self, name: str) -> dict[str, Name]:
        """`lookup` on each of `releases`."""
        return {torch: self.lookup(name, torch) for torch in self.releases}

    def has_attribute(self, name: str, torch: str) -> bool | None:
        """What hasattr gives. None where that is not known, or depends on what was imported."""
        found = self.lookup(name, torch)
        is_plain = found.gone or (found.works and not found.needs_import)
        return found.works or found.only_raises if is_plain else None

    def working(self, name: str) -> ReleaseSet:
        return self.releases.where(lambda torch: self.lookup(name, torch).works)

    def attributes(self) -> list[str]:
        """Settings by their whole path, and the attributes of objects as `Conv2d.padding_mode`."""
        return [name for name in self._attributes.find() if "." in name]

    def with_attribute(self, name: str) -> dict[str, bool]:
        """Of an object's, only the releases on which one was built."""
        row, owner = self._attributes.row(name), name.partition(".")[0]
        built = [t for t, entry in self._attributes.row(owner).items() if entry or owner == "torch"]
        return {torch: row[torch] is not None for torch in self.known if torch in built}

    def names(self, package: str = "torch") -> list[str]:
        """Every stored name of any release, private ones and re-exports too. Quick.

        Members are stored once, under the class or module that is their home.
        """
        return self._reader(package).find(f'["{package}')

    def _public_names(self, package: str = "torch") -> list[str]:
        """Those that a person would search for, without re-exports."""
        listed = self._reader(package).find('"listed":true')
        return [name for name in listed if name.partition(".")[0] == package]

    @cached_property
    def lost_names(self) -> list[str]:
        """Those that some release has and a later one lacks, private ones too."""
        return [*self._names.find(":null"), *self._companion_names.find(":null")]

    @cached_property
    def names_with_several_signatures(self) -> list[str]:
        """On different releases. Private ones too, the best known first."""
        rows = [*self._names.rows_as_text(None), *self._companion_names.rows_as_text(None)]
        names = [name for name, text in rows if text.count('"signatures"') > 1]
        return sorted(names, key=lambda name: (name.count("."), name))

    def names_with_messages(self) -> list[str]:
        """Those that warn or only raise, on some release."""
        return [*self._names.find('"message"'), *self._companion_names.find('"message"')]

    @cached_property
    def by_last_part(self) -> dict[str, list[str]]:
        """The public names of every package, torch's first."""
        public = (name for package in self.packages for name in self.public_names(package))
        return grouped((name.rpartition(".")[2], name) for name in public)

    def builds(self, package: str) -> list[str]:
        return list(self._reader(package).shown)

    def entries(self, name: str) -> list[NameEntry | None]:
        """On each of `builds`, as stored: all that `resolve` reads."""
        return self._reader(name).read_entries(name)

    def names_with_option(self, keyword: str) -> list[str]:
        """The public names that have a default for this keyword, and take it on some release."""
        stored = (self._by_option(each).get(keyword, []) for each in self.packages)
        taking = ([name for name in names if self._takes(name, keyword)] for names in stored)
        return next(filter(None, taking), [])

    def options(self) -> set[str]:
        stored = {keyword for each in self.packages for keyword in self._by_option(each)}
        return set(filter(self.names_with_option, stored))

    def _takes(self, name: str, keyword: str) -> bool:
        """A default is also stored where it goes by position only, or the name only raises."""
        found = self.history(name).values()
        return any(e.works and e.arguments and e.arguments.accepts(keyword) for e in found)

    def _options(self, package: str) -> dict[str, list[str]]:
        rows = self._reader(package).rows_as_text(set(self.public_names(package)).__contains__)
        return grouped(
            (keyword, name)
            for name, text in sorted(rows)
            for keyword in set(re.findall(r'"(\w+)=', text))
        )

    def _reader(self, name: str) -> TableReader[NameEntry]:
        return self._names if name.partition(".")[0] == "torch" else self._companion_names

    def _history(self, name: str, follow: Follow) -> dict[str, Name]:
        return {torch: span.value for span in self._spans(name, follow) for torch in span.releases}

    def spans(self, name: str) -> list[Span[Name]]:
        """`lookup` on every measured build."""
        return self._spans(name, resolve)

    def _follow(self, name: str, follow: Follow) -> list[Span[Name]]:
        """Worked out only where a row on the name's path changes."""
        reader = self._reader(name)
        builds, was_there = tuple(reader.shown), False
        spans: list[Span[Name]] = []
        start = end = 0

        def entry(key: str) -> NameEntry | None:
            nonlocal end
            turns = reader.turns(key)
            end = min(end, turns[bisect_right(turns, start)])
            return reader.entries(key)[start]

        while end < len(builds):
            start, end = end, len(builds)
            found = follow(name, entry)
            if found.state is State.MISSING and was_there:
                found = replace(found, state=State.REMOVED)
            spans.append(Span(builds[start:end], found))
            was_there = was_there or (
                found.works and any(t in self.known for t in builds[start:end])
            )
        return spans
