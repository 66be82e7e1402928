"""The tables of packages, as they are stored. They belong to no release, and have one column."""

from typing import Annotated, Literal

from pydantic import StringConstraints

from canitorch.store.census.model import CensusTable, TableEntry
from canitorch.store.records import Label, Text
from canitorch.subjects.libraries.model import Day, Key

ANY_RELEASE = "0"  # the column
ModuleKey = Annotated[str, StringConstraints(pattern=r"^[a-z0-9-]+ \w+(\.\w+)*$", max_length=400)]
VersionText = Annotated[str, StringConstraints(pattern=r"^\d[\w.!]*$", max_length=100)]
GONE = "-"  # in place of a form


class PackageWheel(TableEntry):
    """A row is a version, like "timm 0.9.16"."""

    released: Day | Literal[""] = ""
    has_wheel: bool = True  # for Linux x86-64
    python: Label = ""  # those that its metadata admits
    torch: Label = ""  # that it requires, if it is only declared
    module: Label = ""  # that was read


class ModuleNames(TableEntry):
    """A row is a module, like "timm timm.layers". See source/exports.py for the forms."""

    changes: dict[VersionText, dict[Text, str]]  # the names that got each form then, with spaces

    @property
    def weight(self) -> int:
        """Reading more versions can only add changes."""
        return sum(len(names.split()) for each in self.changes.values() for names in each.values())


PACKAGE_WHEELS = CensusTable("package_wheels", Key, PackageWheel, taken="apart", grows=True)
PACKAGE_NAMES = CensusTable("package_names", ModuleKey, ModuleNames, taken="apart", grows=True)
