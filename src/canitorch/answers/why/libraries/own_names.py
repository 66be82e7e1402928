"""A library lacks a name of its own, or refuses a call: which of its versions have that."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from packaging.version import Version

from canitorch.answers.fixes.fix import Fix
from canitorch.answers.fixes.installing import install_one_of
from canitorch.answers.why.frames import Frames
from canitorch.answers.why.libraries.lacks import Lack
from canitorch.answers.why.libraries.pinning import best_of, pinned, stated_version
from canitorch.answers.why.pasted_setup import PastedSetup
from canitorch.answers.why.signs.table import Advice
from canitorch.core.releases import ReleaseSet
from canitorch.source.distributions import DISTRIBUTIONS
from canitorch.source.exports import FIELD
from canitorch.subjects.installs.reading import TRITON
from canitorch.subjects.installs.stacks import nearest, releases_in
from canitorch.subjects.packages.names import LibraryNames, names_of

MOST_CANDIDATES = 6
PLAIN_CALLS = ("forward", "__call__")  # which nearly every class has
DISTINCTIVE = re.compile(
    r"[a-z][A-Z0-9]|[A-Z]{2}[a-z]|[a-z]_[a-z]|^[a-z]{12}|^Accelerator$|^Trainer$"
)


@dataclass(frozen=True)
class Explained:
    names: LibraryNames
    name: str
    having: ReleaseSet
    lacking: ReleaseSet
    is_guess: bool  # nothing in the paste names the package


def explain_lack(setup: PastedSetup, frames: Frames, lack: Lack) -> Advice | None:
    found = next(_explained(setup, frames, lack), None)
    if not found:
        return None
    package = found.names.package
    own = stated_version(setup, package)
    own = own if own in found.lacking else None
    lead = f"If it comes from {package}: " if found.is_guess else ""
    yours = f"your {own}" if own else str(found.lacking)
    summary = f"{lead}{found.name} {lack.verb} in {package} {found.having}, and not in {yours}."
    caller = frames.caller_of(found.name.partition(".")[0])
    if package == TRITON:
        return _of_triton(setup, found, summary, caller)
    wanted = best_of(setup, package, _nearest_first(found, own))
    assert wanted
    pin = pinned(setup, "Install one that has it, by its source", package, wanted)
    others = _without_it(setup, caller, found.name) if caller else _moved(found, lack, own)
    return Advice("library", summary, [pin, *others])


def _explained(setup: PastedSetup, frames: Frames, lack: Lack) -> Iterator[Explained]:
    for names, name, is_guess in _candidates(setup, frames, lack):
        verdicts = {version: lack.test(names, name, version) for version in names.versions}
        owner = name.rpartition(".")[0]
        # Where a class is missing, its member's error cannot arise.
        ruled_out = (version for version, verdict in verdicts.items() if verdict is False)
        lacking = names.versions.of(
            e for e in ruled_out if lack.is_full or names.look_up(owner, e).kind
        )
        if lack.is_full and not lacking:
            # Its module makes names when it runs, but this error shows that some version lacks it.
            lacking = names.having(name, "unknown")
        having = names.versions.where(verdicts.get)
        if lack.imported:  # a module of that name may hold other things at another time
            having = names.having(name + lack.imported) or having
        if having and lacking:
            yield Explained(names, name, having, lacking, is_guess)


def _candidates(
    setup: PastedSetup, frames: Frames, lack: Lack
) -> Iterator[tuple[LibraryNames, str, bool]]:
    """Python names no module for a class or a function, so the rest of the paste must."""
    table = setup.census.packages
    if lack.is_full:
        if package := table.package_of(lack.name):
            yield names_of(table, package), lack.name, False
        return
    first, _, member = re.sub(r"\.__(init|new)__$", "", lack.name).partition(".")
    named = [table.package_of(each) for each in reversed(frames.owners)]
    named += [e for e in table.read if re.search(rf"(?i)\b{e.replace('-', '[-_ ]')}\b", setup.text)]
    likely = list(dict.fromkeys(filter(None, named)))
    is_bare = first in ("__init__", *PLAIN_CALLS)
    may_guess = DISTINCTIVE.search(first) and not is_bare
    others = [e for e in table.read if e not in likely] if may_guess or first == "__init__" else []
    for package in [*likely, *others]:
        names = names_of(table, package)
        if first == "__init__":
            owners = _constructors(names, lack.keyword, setup.text, package in likely)
        else:
            owners = [] if is_bare else names.called(first)
        for owner in owners[:MOST_CANDIDATES]:
            name = ".".join(filter(None, [names.public(owner), member]))
            yield names, name, package not in likely


def _constructors(names: LibraryNames, keyword: str, text: str, is_likely: bool) -> list[str]:
    """Classes that ever took it: those that the paste names, or else the only one."""
    if not keyword:
        return []
    taking = re.compile(rf"[(,]{keyword}[=,)]")
    found = {
        f"{module}.{name.partition('.')[0]}"
        for module in names.census.modules_mentioning(keyword).get(names.package, ())
        for name, forms in names.census.changes(names.package, module).items()
        if (name.endswith(".__init__") and any(taking.search(e or "") for e in forms.values()))
        or (name.endswith(f".{keyword}") and FIELD in forms.values())
    }
    public = sorted({names.public(each) for each in found}, key=lambda e: (e.count("."), e))
    named = [each for each in public if re.search(rf"\b{each.rpartition('.')[2]}\(", text)]
    at_top = [each for each in public if each.count(".") == 1]
    is_only = len(at_top) == 1 and (is_likely or at_top[0].endswith(("Trainer", "Arguments")))
    return named or (at_top if is_only else public if is_likely and len(public) == 1 else [])


def _nearest_first(found: Explained, own: str | None) -> list[str]:
    """From the user's version, or else from the last that lacks it."""
    every = found.names.versions
    position = every.index(own or found.lacking[-1])
    ordered = sorted(found.having, key=lambda each: abs(every.index(each) - position))
    minors = groupby(ordered, lambda each: Version(each).release[:2])
    return [each for _, own in minors for each in sorted(own, key=Version, reverse=True)]


def _moved(found: Explained, lack: Lack, own: str | None) -> Iterator[Fix]:
    version = own or found.lacking[-1]
    is_later = Version(version) > Version(found.having[0])
    moved = lack.is_full and is_later and found.names.moved(found.name + lack.imported, version)
    if moved:
        module, _, name = moved.rpartition(".")
        what = f"Or keep yours. In {version} the same name is here. See that it does the same:"
        yield Fix(what, f"from {module} import {name}")


def _without_it(setup: PastedSetup, caller: str, name: str) -> Iterator[Fix]:
    """The line is another library's, of which some version may not import that name."""
    table, last = setup.census.packages, name.rpartition(".")[2]
    package = table.package_of(caller) or ""
    modules = table.modules_naming(last).get(package, ())
    versions = table.versions(package)
    needing = versions.where(lambda v: any(table.form(package, e, last, v) == "=" for e in modules))
    if not needing:
        yield _change_of(caller)
        return
    later = versions[versions.index(needing[-1]) + 1 :]
    earlier = versions[: versions.index(needing[0])]
    if other := best_of(setup, package, later or earlier[::-1]):
        yield pinned(setup, f"Or take a {package} that does not import it", package, other)


def _change_of(caller: str) -> Fix:
    package = DISTRIBUTIONS.get(caller, caller)
    return Fix(f"Or change the version of {package}, whose code needs it.")


def _of_triton(setup: PastedSetup, found: Explained, summary: str, caller: str | None) -> Advice:
    """torch pins its triton, so that cannot move alone."""
    bringing = [each for each in setup.stacks if each.triton in found.having]
    summary += f" It comes with torch {releases_in(bringing)}." if bringing else ""
    fixes: list[Fix] = []
    table = setup.census.libraries
    for name in table.matrix.libraries:
        mended = table.mended_since(name, f"'{found.name}")
        if mended and caller in (None, name.replace("-", "_")):
            what = f"Upgrade {name}, whose older versions failed so"
            fixes += [pinned(setup, what, name, each) for each in mended[:1]]
    if caller and not fixes:
        fixes.append(_change_of(caller))
    start = setup.torch or ("0" if found.names.versions[-1] in found.having else None)
    fixes.append(install_one_of(nearest(bringing, start), what="Or install a torch that brings it"))
    return Advice("library", summary, setup.settled(fixes))
