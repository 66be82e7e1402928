"""What pip, uv and Poetry say when no wheel fits, or when two pins exclude each other."""

import re
from collections.abc import Iterator
from functools import cache, partial
from itertools import product

from packaging.version import Version

from canitorch.census.model import Platform
from canitorch.census.stack_tables import StackTables
from canitorch.common.grouping import grouped
from canitorch.stack.releases import Release, nearest, python_range, ranges, releases_of
from canitorch.why.stack_errors.context import PUBLIC, Advice, Context, Fix, version_of
from canitorch.why.stack_errors.signs import Sign, Slots, any_text, every

CONFLICT = (
    r"conflicting dependencies|ResolutionImpossible|which is incompatible|unsatisfiable"
    r"|version solving failed"
)
NO_WHEEL = (
    r"(?:satisfies the requirement|No matching distribution found for"
    r"|installation candidates for) {0}(?![\w-])"
    r"(?:\s?(?:===?|\()(?P<version>{1})(?:\+(?P<flavour>\w{{1,20}}))?)?"
    r"|`?{0}==(?P<version2>{1})(?:\+(?P<flavour2>\w{{1,20}}))?(?: @ \S+)?`? "
    r"(?:has no wheels with|can't be installed because it doesn't have)"
)
FLAVOUR = r"{0}\W{{1,6}}{1}\+(?P<flavour>\w{{1,20}})"
OLDEST = r"\(from versions: (?P<oldest>none|\d+\.\d+\.\d+)"
WHICH_PLATFORM = Fix(
    "Your Python and platform:",
    'python -c "import sysconfig as s; print(s.get_python_version(), s.get_platform())"',
)
ASK = "canitorch stack --python-version X.Y --platform P"
LISTED = r"\(from versions: ([^)]*)\)"


def signs(context: Context) -> Iterator[Sign]:
    companions = context.tables.matrix.companions
    for name in companions:
        pins = [CONFLICT, version_of(name, "version"), version_of("torch", "pinned")]
        questions, flavour = partial(_pin_questions, context, name), FLAVOUR.format(name, PUBLIC)
        yield Sign(partial(_pin_conflict, name=name), pins, questions, [flavour])
    for name in ("torch", *companions):
        yield Sign(
            partial(_no_wheel, name=name),
            [NO_WHEEL.format(name, PUBLIC)],
            partial(_wheel_questions, context, name),
            [OLDEST],
            partial(_oldest_alike, context, name),
        )


def _pin_questions(context: Context, name: str) -> Iterator[Slots]:
    cudas = {each: set(each.flavours) for each in context.releases}
    for (version, its_own), other in product(context.versions(name).items(), context.releases):
        shared = [f"cu{each}" for each in sorted(cudas[other] & cudas[its_own[-1]])]
        flavours = ["", *shared, "cpu"] if shared else [""]
        yield from every(version=[version], pinned=[other.torch], flavour=flavours)


def _pin_conflict(
    context: Context, name: str, version: str, pinned: str, flavour: str | None = None
) -> Advice | None:
    its_own, other = context.versions(name).get(version), context.release_of(pinned)
    if not its_own or not other or other in its_own:
        return None
    fixes = [
        context.install(f"Keep {kept}", release, _offered(release, flavour), (), [name])
        for kept, release in (("torch", other), (name, its_own[-1]))
    ]
    summary = f"{name} {version} is for torch {ranges(its_own)}, not {other.torch}."
    return Advice("pins", summary, fixes)


def _wheel_questions(context: Context, name: str) -> Iterator[Slots]:
    declared, flavours = list(_declared(context.tables, name)), ["", any_text("flavour")]
    versions = [*map(str, declared), *(f"{v.major}.{v.minor}" for v in declared if not v.micro)]
    yield from every(oldest=["none"], python=context.any_python)
    yield from every(version=versions, flavour=flavours, python=context.any_python)
    yield from every(
        version=versions, flavour=flavours, oldest=_oldest_alike(context, name)["oldest"]
    )
    if name == "torch" and declared:
        minors = [*(f"0.{n}" for n in range(5)), *{f"{v.major}.{v.minor}": None for v in declared}]
        numbers = [minor + patch for minor in minors for patch in ("", ".0", ".1", ".2", ".3")]
        yield from every(version=[e for e in numbers if e not in versions], flavour=flavours)


def _oldest_alike(context: Context, name: str) -> dict[str, dict[str, list[str]]]:
    """pip's list says no more than which Pythons have their first wheel where it begins."""
    by_pythons = grouped(
        (tuple(_pythons_from(context, releases[:1])), str(version))
        for version, releases in _declared(context.tables, name).items()
    )
    return {"oldest": {each[0]: each for pythons, each in by_pythons.items() if pythons}}


def _no_wheel(
    context: Context, name: str, version: str = "", flavour: str = "", oldest: str = ""
) -> Advice | None:
    if not context.releases:
        return None
    if version:
        return _of_version(context, name, version, flavour, _listed(context, name, oldest))
    return _of_any(context, name) if oldest == "none" else None


def _of_any(context: Context, name: str) -> Advice:
    newest = context.releases[-1]
    summary = f"No wheel of {name} fits your Python and platform. torch {newest.torch} has them "
    summary += f"for 64-bit Python {newest.facts()['Python']} on {newest.facts()['Platforms']}."
    if context.python in newest.pythons():
        summary += f" Python {context.python} is among them, so see to the platform and the index."
        return Advice("wheel", summary, [WHICH_PLATFORM])
    return Advice("wheel", summary, [_other_python(newest, context.platform)])


def _of_version(
    context: Context, name: str, public: str, flavour: str, listed: list[Release]
) -> Advice | None:
    release = next(iter(_releases_with(context, name, public)), None)
    if not release:
        return _of_unknown(context, name, public)
    pythons = [context.python] if context.python else _pythons_from(context, listed)
    platform = _platform(context, listed)
    has_wheels = f"{name} {public} has wheels for Python {python_range(release.pythons())}"
    if platform and not release.pythons(platform):
        summary = f"The default index has no {platform} wheel of {name} {public}."
    elif pythons and set(pythons).isdisjoint(release.pythons(platform)):
        summary = f"{has_wheels} only, and yours is {' or '.join(pythons)}."
    elif flavour:
        summary = f"{name} {public}+{flavour} is only on PyTorch's own index, "
        summary += "and pip was not told of it."
        fix = context.install("Name that index", release, flavour, (), {name} - {"torch"})
        return Advice("wheel", summary, [fix])
    else:
        summary = f"{has_wheels}, on {release.facts()['Platforms']}. Yours is not among them."
        return Advice("wheel", summary, [WHICH_PLATFORM, Fix("What fits them:", ASK)])
    context.python, context.platform = next(iter(pythons), None), platform
    usable = [
        each
        for each in context.releases
        if each.pythons(platform) and context.python in (None, *each.pythons(platform))
    ]
    fixes = [_other_python(release, platform)] if release.pythons(platform) else []
    for each in nearest(usable, release.torch):
        what = "Or take" if fixes else "Take"
        fixes.append(context.install(f"{what} the nearest release", each, _offered(each, flavour)))
    return Advice("wheel", summary, fixes)


def _of_unknown(context: Context, name: str, version: str) -> Advice | None:
    """Only among the known releases is a missing number known to be no release."""
    if name != "torch":
        return None
    first, last = context.releases[0].torch, context.releases[-1].torch
    if Version(version) > Version(last):
        return None
    is_old = Version(version) < Version(first)
    summary = f"The default index's wheels begin at torch {first}." if is_old else ""
    closest = nearest(context.for_python(context.releases), version)
    fixes = [context.install("The nearest release", each) for each in closest]
    return Advice("wheel", summary or f"There is no torch {version}.", fixes)


@cache
def _declared(tables: StackTables, name: str) -> dict[Version, list[Release]]:
    releases = releases_of(tables)
    return grouped(
        (Version(v), each) for each in releases for v in tables.versions(name, each.torch)
    )


def _releases_with(context: Context, name: str, version: str) -> list[Release]:
    return _declared(context.tables, name).get(Version(version), [])


def _listed(context: Context, name: str, oldest: str) -> list[Release]:
    """The releases behind the versions that pip says it could install."""
    found = context.search(LISTED)
    versions = dict.fromkeys(re.findall(r"\d+\.\d+\.\d+", found[1] if found else oldest))
    return [each for version in versions for each in _releases_with(context, name, version)[:1]]


def _pythons_from(context: Context, listed: list[Release]) -> list[str]:
    """Those whose wheels begin where pip's list does."""
    if not listed:
        return []
    before = context.releases[: context.releases.index(listed[0])]
    return [
        python
        for python in listed[0].pythons()
        if all(python in each.pythons() for each in listed)
        and not any(python in each.pythons() for each in before)
    ]


def _platform(context: Context, listed: list[Release]) -> Platform | None:
    """pip's list stops short on an Intel Mac, at the last release with a wheel for it."""
    intel = [each for each in context.releases if each.pythons("macos-x86_64")]
    stops_there = listed[1:] and listed[-1:] == intel[-1:]
    is_intel = context.search(r"macosx_[\d_]+x86_64`?\)") or (
        stops_there and "+cu" not in context.text
    )
    return "macos-x86_64" if is_intel else context.platform


def _other_python(release: Release, platform: Platform | None) -> Fix:
    python = (release.pythons(platform or "linux-x86_64") or release.pythons())[-1]
    return Fix(
        f"Install it in an environment with Python {python}:", f"python{python} -m venv .venv"
    )


def _offered(release: Release, flavour: str | None) -> str | None:
    return flavour if flavour in ("cpu", *(f"cu{each}" for each in release.flavours)) else None
