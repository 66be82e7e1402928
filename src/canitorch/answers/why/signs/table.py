"""Applies signs.yaml, whose head says what its keys mean."""

import importlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice, product
from pathlib import Path
from typing import Any

from canitorch.answers.fixes.fix import Fix, fixes_view
from canitorch.answers.fixes.installing import UserSetup
from canitorch.answers.why.pasted_setup import PastedSetup
from canitorch.core.release_spelling import IN_TEXT
from canitorch.core.yaml_text import own_table
from canitorch.render.blocks import Blocks, Prose

Slots = dict[str, str]
Values = dict[str, Any]
TABLES = [own_table(Path(__file__).with_name(f"{e}.yaml")) for e in ("signs", "other_packages")]
ROWS = [row for table in TABLES for row in table["signs"]]
PARTS = {"VERSION": IN_TEXT} | {name: e for table in TABLES for name, e in table["parts"].items()}
MAX_READINGS = 5  # of one pattern
HASHED = "symbol"  # the slot that is given as its key in the table of symbols
PART = re.compile(r"\$([A-Z][A-Z_2]+|[a-z_]+\.[a-z_]+)")
PLACEHOLDER, OPTIONAL = re.compile(r"\{(\w+)\}"), re.compile(r"\[([^][]*)\]")


@dataclass(frozen=True)
class Advice:
    kind: str
    summary: str
    fixes: Sequence[Fix]

    def view(self) -> Blocks:
        yield Prose(self.summary, style="strong")
        yield from fixes_view(self.fixes)


@dataclass(frozen=True)
class Sign:
    row: Mapping[str, Any]
    setup: UserSetup
    given: Slots  # the package's name, if the row is for several

    @property
    def ignores_case(self) -> bool:
        return bool(self.row.get("ignores_case", True))

    def patterns(self, key: str = "patterns") -> Iterator[str]:
        """One by one, since some are worked out from a table."""
        return map(self._expanded, self.row.get(key, ()))

    def readings(self, text: str) -> Iterator[Slots]:
        required = []
        for pattern in self.patterns():
            required.append(self._found(pattern, text))
            if not required[-1]:
                return
        details = [
            slots for each in self.patterns("details") for slots in self._found(each, text)[:1]
        ]
        for parts in product(*required):
            slots = {name: value for each in (*details, *parts) for name, value in each.items()}
            yield {
                name: self.setup.census.installs.key_of(v) if name == HASHED else v
                for name, v in slots.items()
            }

    def questions(self) -> Iterable[Slots]:
        """Slots and facts. With no list of them, each slot stands for whatever the paste has."""
        if self.row.get("asked"):
            return list(self._call(self.row["asked"]))
        groups = (name for each in self.patterns() for name in re.compile(each).groupindex)
        return [{slot: any_text(slot) for slot in map(_slot_of, groups)}]

    def alike(self) -> Mapping[str, Mapping[str, Sequence[str]]]:
        """By slot: the values that are asked about, each with those that get the same answer."""
        return dict(self._call(self.row["alike"])) if "alike" in self.row else {}

    def advice(self, setup: UserSetup, slots: Slots) -> Advice | None:
        values: Values = {"torch": setup.stack and setup.stack.torch, **self.given, **slots}
        for name, value in self.row.get("given", {}).items():
            values[name] = value is True or _filled(value, values)
        if "values" in self.row:
            found = _function(self.row["values"])(setup, Reading(self.given | slots, self))
            if found is None:
                return None
            values |= found
        for reply in self.row["replies"]:
            if _holds(reply, values) and (summary := _filled(reply["says"], values)):
                return Advice(self.row["kind"], summary, _fixes(reply["fixes"], values, setup))
        return None

    def _call(self, name: str) -> Any:
        return _function(name)(self.setup, **self.given)

    def _expanded(self, pattern: str | list[str]) -> str:
        def part(found: re.Match[str]) -> str:
            if "." in found[1]:
                return str(self._call(found[1]))
            return self.given["name"] if found[1] == "NAME" else self._expanded(PARTS[found[1]])

        return PART.sub(part, pattern if isinstance(pattern, str) else "|".join(pattern))

    def _found(self, pattern: str, text: str) -> list[Slots]:
        flags = re.ASCII | (re.IGNORECASE if self.ignores_case else re.NOFLAG)
        return [
            {_slot_of(name): value for name, value in each.groupdict().items() if value}
            for each in islice(re.finditer(pattern, text, flags), MAX_READINGS)
        ]


class Reading(defaultdict[str, str]):
    """What a sign's patterns found. A slot that they did not fill is empty."""

    def __init__(self, slots: Slots, sign: Sign) -> None:
        super().__init__(str, slots)
        self.sign = sign


def all_signs(setup: UserSetup) -> list[Sign]:
    companions = [{"name": name} for name in setup.census.matrix.companions]
    each_of: dict[str | None, list[Slots]] = {
        None: [{}],
        "companions": companions,
        "packages": [{"name": "torch"}, *companions],
    }
    rows = ROWS if setup.stacks else []
    return [Sign(row, setup, given) for row in rows for given in each_of[row.get("for")]]


def advice_for(setup: PastedSetup) -> Advice | None:
    found = (s.advice(setup, slots) for s in all_signs(setup) for slots in s.readings(setup.text))
    advice = next(filter(None, found), None)
    return advice and replace(advice, fixes=setup.settled(advice.fixes))


def any_text(slot: str) -> str:
    return f"{{{slot}}}"


def _slot_of(group: str) -> str:
    return group.rstrip("0123456789")


@cache
def _function(name: str) -> Any:
    module, _, function = name.partition(".")
    return getattr(importlib.import_module(f"{__package__}.{module}"), function)


def _holds(row: Mapping[str, Any], values: Values) -> bool:
    return not row.get("when") or bool(values.get(row["when"]))


@cache
def _parts_of(template: str) -> list[tuple[bool, list[str]]]:
    """Whether each is optional, and its text and the names of its values in turn."""
    parts = OPTIONAL.split(template)
    return [(at % 2 == 1, PLACEHOLDER.split(each)) for at, each in enumerate(parts)]


def _filled(template: str, values: Values) -> str | None:
    """None if a value is missing. One that is merely true fills in nothing."""
    filled = []
    for is_optional, pieces in _parts_of(template):
        found = [values.get(name) for name in pieces[1::2]]
        if all(found):
            filled.append(pieces[0])
            for value, text in zip(found, pieces[2::2], strict=True):
                filled += ["" if value is True else str(value), text]
        elif not is_optional:
            return None
    return "".join(filled)


def _fixes(rows: Sequence[Mapping[str, Any]], values: Values, setup: UserSetup) -> list[Fix]:
    fixes: list[Fix] = []
    for row in rows:
        what = _filled(row["say"], values) if _holds(row, values) else None
        if what and "install" in row:
            fixes += [
                replace(each, what=what) for each in filter(None, [values.get(row["install"])])
            ]
        elif (
            what and (command := _filled(row.get("run") or row.get("pip", ""), values)) is not None
        ):
            fixes.append(
                Fix(what, setup.command(command.split()) if "pip" in row else command or None)
            )
    return fixes
