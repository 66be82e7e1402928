"""Follows a library's dotted name through imports and base classes, in each of its versions."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache
from typing import Literal

from canitorch.core.releases import ReleaseSet
from canitorch.source.exports import FIELD, ITSELF, OPEN
from canitorch.subjects.packages.reading import PackageCensus

MAX_STEPS = 12  # imports and bases in a row
MOST_NAMESAKES = 2  # more are no one new home
State = Literal["present", "missing", "unknown"]
Kind = Literal["module", "class", "function", "value"]


@dataclass(frozen=True)
class Found:
    state: State
    kind: Kind | None = None
    module: str = ""  # that defines it
    name: str = ""  # there
    form: str = ""

    @property
    def home(self) -> str:
        return ".".join(filter(None, [self.module, self.name]))


MISSING, UNKNOWN = Found("missing"), Found("unknown")


class LibraryNames:
    """Those of one package."""

    def __init__(self, census: PackageCensus, package: str) -> None:
        self.census, self.package = census, package
        self.versions = census.versions(package)
        self.look_up = cache(self._look_up)

    def having(self, dotted: str, state: State = "present") -> ReleaseSet:
        return self.versions.where(lambda version: self.look_up(dotted, version).state == state)

    def has_module(self, module: str, version: str) -> bool:
        return self._form(module, ITSELF, version) is not None

    def parameters(self, dotted: str, version: str) -> list[str] | None:
        """Of a function, or of a class's constructor. None if its source does not show them."""
        found = self.look_up(dotted, version)
        for each in self._lineage(found, version) if found.kind == "class" else ():
            if (form := self._form(each.module, f"{each.name}.__init__", version)) is not None:
                return _parameters_in(form)
            if each.form.startswith("fields"):
                return self._fields(each, version)
        return _parameters_in(found.form)

    def takes(self, dotted: str, keyword: str, version: str) -> bool | None:
        """None where it may pass any keyword on."""
        if (parameters := self.parameters(dotted, version)) is None:
            return None
        if keyword in (each.removesuffix("=") for each in parameters):
            return True
        return None if any(each.startswith("**") for each in parameters) else False

    def called(self, name: str) -> list[str]:
        """The full names under which some version defines it, the shortest first."""
        modules = self.census.modules_naming(name).get(self.package, ())
        defining = (
            module
            for module in modules
            if any(e and e[0] != "=" for e in self._changes(module, name))
        )
        return sorted((f"{each}.{name}" for each in defining), key=_plainness)

    def public(self, dotted: str) -> str:
        """The shortest way to it. That outlasts the moves of its module."""
        *modules, name = dotted.split(".")
        shorter = (".".join([*modules[:end], name]) for end in range(1, len(modules)))
        return next(
            (each for each in shorter if self._changes(each.rpartition(".")[0], name)), dotted
        )

    def moved(self, dotted: str, version: str) -> str | None:
        """The name that reaches the same thing in a version which lacks this one."""
        if not (there := self.having(dotted)):
            return None
        position = self.versions.index(version)
        nearest = min(there, key=lambda each: abs(self.versions.index(each) - position))
        old, last = self.look_up(dotted, nearest), dotted.rpartition(".")[2]
        if old.kind == "module":
            names = [e for e in self.census.modules(self.package) if e.endswith(f".{last}")]
        else:
            names = [f"{e}.{last}" for e in self.census.modules_naming(last).get(self.package, ())]
        alike = {n: e for n in names if (e := self.look_up(n, version)).kind == old.kind}
        same = [
            name
            for name in alike
            if any(self.look_up(name, v).home == self.look_up(dotted, v).home for v in there)
        ]
        catalogues = self.census.matrix.packages.without_members  # which hold copies
        new = [
            name
            for name, each in alike.items()
            if self.look_up(each.home, nearest).home != each.home
            if not each.home.startswith(catalogues)
        ]
        is_one_thing = len({alike[each].home for each in new}) <= MOST_NAMESAKES
        # A module that only imports it for its own use may drop it at any time.
        offered = (
            name
            for name in same or (new if is_one_thing else ())
            if f"{alike[name].module}.".startswith(f"{name.rpartition('.')[0]}.")
            or old.kind == "module"
        )
        return min(
            offered,
            key=lambda e: (_plainness(e)[:2], -SequenceMatcher(None, e, dotted).ratio(), e),
            default=None,
        )

    def _look_up(self, dotted: str, version: str, steps: int = 0) -> Found:
        module, *rest = dotted.split(".")
        if not self.has_module(module, version):
            return MISSING
        while rest and self.has_module(f"{module}.{rest[0]}", version):
            is_hidden = (
                not rest[1:] and self._form(module, rest[0], version) == f"={module}.{rest[0]}"
            )
            if is_hidden:  # from .name import name
                break
            module = f"{module}.{rest.pop(0)}"
        if not rest:
            return Found("present", "module", module)
        name, *members = rest
        if (form := self._form(module, name, version)) is None:
            return UNKNOWN if self._form(module, ITSELF, version) == OPEN else MISSING
        if form[1:] and form[0] == "=" and steps < MAX_STEPS:
            source, _, other = form[1:].partition(":")
            target = self._look_up(".".join([source, other or name, *members]), version, steps + 1)
            if members or target.state == "present":
                return target
        found = _present(module, name, form)
        if not members:
            return found
        return self._member(found, members[0], version) if len(members) == 1 else UNKNOWN

    def _member(self, owner: Found, name: str, version: str) -> Found:
        """What it inherits from another package, or gets when it runs, is not seen."""
        if owner.kind != "class" or owner.form.endswith("?"):
            return UNKNOWN
        for each in self._lineage(owner, version):
            if (form := self._form(each.module, f"{each.name}.{name}", version)) is not None:
                return _present(each.module, f"{each.name}.{name}", form)
        return MISSING

    def _lineage(self, found: Found, version: str, steps: int = 0) -> Iterator[Found]:
        yield found
        for written in found.form.split()[1:] if steps < MAX_STEPS else ():
            base = self.look_up(f"{found.module}.{written}", version)
            if base.kind == "class" and base != found:
                yield from self._lineage(base, version, steps + 1)

    def _fields(self, found: Found, version: str) -> list[str]:
        fields = (
            name.partition(".")[2]
            for each in reversed(list(self._lineage(found, version)))
            for name in self.census.changes(self.package, each.module)
            if name.startswith(f"{each.name}.") and self._form(each.module, name, version) == FIELD
        )
        return [f"{each}=" for each in dict.fromkeys(fields)]

    def _form(self, module: str, name: str, version: str) -> str | None:
        return self.census.form(self.package, module, name, version)

    def _changes(self, module: str, name: str) -> list[str | None]:
        return list(self.census.changes(self.package, module).get(name, {}).values())


@cache
def names_of(census: PackageCensus, package: str) -> LibraryNames:
    return LibraryNames(census, package)


def _present(module: str, name: str, form: str) -> Found:
    is_class = form.startswith(("class", "fields"))
    kind: Kind = "class" if is_class else "function" if form.startswith("(") else "value"
    return Found("present", kind, module, name, form)


def _parameters_in(form: str) -> list[str] | None:
    return [each for each in form[1:-1].split(",") if each] if form.startswith("(") else None


def _plainness(dotted: str) -> tuple[int, int, str]:
    return dotted.rpartition(".")[0].count("._"), dotted.count("."), dotted
