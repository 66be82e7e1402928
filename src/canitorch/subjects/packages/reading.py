"""What was read of other packages: their versions, what those declare, and their modules."""

from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.version import Version

from canitorch.core.grouping import grouped
from canitorch.core.matrix.model import Matrix
from canitorch.core.releases import ReleaseSet
from canitorch.source.exports import ITSELF, Names
from canitorch.store.census.reading import TableReader
from canitorch.subjects.libraries.model import key_of
from canitorch.subjects.packages.model import (
    ANY_RELEASE,
    GONE,
    PACKAGE_NAMES,
    PACKAGE_WHEELS,
    PackageWheel,
)

Changes = dict[str, str | None]  # a name's form from each of these versions on
_version, _specifier = cache(Version), cache(SpecifierSet)


class PackageCensus:
    def __init__(self, matrix: Matrix, stores: Sequence[Path]) -> None:
        self.matrix = matrix
        self._wheels = TableReader(PACKAGE_WHEELS, stores, matrix)
        self._names = TableReader(PACKAGE_NAMES, stores, matrix)
        self.versions, self.changes = cache(self._versions), cache(self._changes)
        self.modules_mentioning = cache(self._modules_mentioning)
        self.modules_naming = cache(self._modules_naming)

    @cached_property
    def _listed(self) -> dict[str, list[str]]:
        return grouped((name, version) for name, version in map(str.split, self._wheels.find()))

    def _versions(self, package: str) -> ReleaseSet:
        """Oldest first."""
        return ReleaseSet(sorted(self._listed.get(package, ()), key=_version))

    def wheel(self, package: str, version: str) -> PackageWheel | None:
        return self._wheels.row(key_of(package, version)).get(ANY_RELEASE)

    def released(self, package: str, version: str) -> str:
        return wheel.released if (wheel := self.wheel(package, version)) else ""

    def admits_python(self, package: str, version: str, python: str | None) -> bool:
        wheel = self.wheel(package, version)
        try:
            return not (wheel and python) or f"{python}.99" in SpecifierSet(wheel.python)
        except InvalidSpecifier:
            return True

    def built_for(self, package: str, torch: str) -> ReleaseSet:
        """The versions whose wheel requires that release.

        An open range does not reach the releases after the wheel, unless the newest still has it.
        """
        versions = self.versions(package)

        def fits(version: str) -> bool:
            wanted = self.torch_of(package, version)
            was_out = self.released("torch", torch) <= self.released(package, version)
            is_meant = wanted.startswith("==") or wanted == self.torch_of(package, versions[-1])
            return bool(wanted) and torch in _specifier(wanted) and (was_out or is_meant)

        return versions.where(fits)

    def torch_of(self, package: str, version: str) -> str:
        """What its wheel requires, if it has one and that names versions."""
        return wheel.torch if (wheel := self.wheel(package, version)) else ""

    @cached_property
    def by_module(self) -> dict[str, str]:
        newest = {name: self.wheel(name, own[-1]) for name, own in self._listed.items()}
        return {wheel.module: name for name, wheel in newest.items() if wheel and wheel.module}

    @property
    def read(self) -> list[str]:
        """Those whose names were read, the ones with most versions first."""
        return sorted(self.by_module.values(), key=lambda each: -len(self._listed[each]))

    def package_of(self, dotted: str) -> str | None:
        """That whose names were read, and which has this top-level module."""
        return self.by_module.get(dotted.partition(".")[0])

    def _changes(self, package: str, module: str) -> dict[str, Changes]:
        entry = self._names.row(key_of(package, module)).get(ANY_RELEASE)
        found: dict[str, Changes] = {}
        for version, forms in entry.changes.items() if entry else ():
            for form, names in forms.items():
                for name in names.split():
                    found.setdefault(name, {})[version] = None if form == GONE else form
        return found

    def form(self, package: str, module: str, name: str, version: str) -> str | None:
        """None if that version's source does not have it."""
        return _form_at(self.changes(package, module).get(name, {}), version)

    def _modules_mentioning(self, text: str) -> dict[str, list[str]]:
        """By package."""
        return grouped((name, module) for name, module in map(str.split, self._names.find(text)))

    def _modules_naming(self, name: str) -> dict[str, list[str]]:
        """By package: those that had it at any time."""
        return {
            package: [each for each in modules if name in self.changes(package, each)]
            for package, modules in self.modules_mentioning(name).items()
        }

    @cached_property
    def _modules(self) -> dict[str, list[str]]:
        return grouped((name, module) for name, module in map(str.split, self._names.find()))

    def modules(self, package: str) -> list[str]:
        """Of all its versions."""
        return self._modules.get(package, [])

    def modules_in(self, package: str, version: str) -> dict[str, Names]:
        def names(module: str) -> Names:
            forms = (
                (n, _form_at(own, version)) for n, own in self.changes(package, module).items()
            )
            return {name: form for name, form in forms if form is not None}

        present = (
            e for e in self.modules(package) if self.form(package, e, ITSELF, version) is not None
        )
        return {module: names(module) for module in present}


def _form_at(changes: Changes, version: str) -> str | None:
    since = (form for at, form in reversed(changes.items()) if _version(at) <= _version(version))
    return next(since, None)
