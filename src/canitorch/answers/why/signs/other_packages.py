"""The values of other_packages.yaml."""

from collections.abc import Iterator

from canitorch.answers.fixes.installing import UserSetup, install_one_of
from canitorch.answers.why.signs.questions import echoed, every
from canitorch.answers.why.signs.table import Reading, Slots, Values, any_text
from canitorch.subjects.installs.reading import REMOVED_FROM_PYTHON
from canitorch.subjects.installs.stacks import nearest

SINCE = {name: minor for minor, names in REMOVED_FROM_PYTHON.items() for name in names}
SUCCESSORS = {
    "fractions.gcd": "math.gcd",
    "inspect.getargspec": "inspect.getfullargspec",
    "time.clock": "time.perf_counter",
}
NO_PACKAGES = ("list", "dict", "set", "numpy", "torch", "__main__")


def mmcv_questions(_: UserSetup) -> Iterator[Slots]:
    named = {slot: [any_text(slot)] for slot in ("own", "least", "below")}
    return every(**named, **echoed("is_first"))


def removed_modules(_: UserSetup) -> str:
    """But for those that are just as likely the user's own."""
    modules = (name for name in SINCE if "." not in name)
    return "|".join(sorted(set(modules) - {"chunk", "formatter", "parser", "symbol"}))


def removals(_: UserSetup) -> Iterator[Slots]:
    for module, _dot, name in (each.rpartition(".") for each in SINCE if each[0] != "."):
        yield from every(module=[module], name=[name])


def removed_from_python(_: UserSetup, found: Reading) -> Values | None:
    removed = ".".join(filter(None, [found["module"], found["name"]]))
    if not (minor := SINCE.get(removed)):
        return None
    is_abstract = found["module"] == "collections"
    return {
        "removed": removed,
        "since": f"3.{minor}",
        "last": f"3.{minor - 1}",
        "successor": f"collections.abc.{found['name']}" if is_abstract else SUCCESSORS.get(removed),
        "is_distutils": removed == "distutils",
    }


def default_questions(_: UserSetup) -> Iterator[Slots]:
    return every(owner=[*NO_PACKAGES, any_text("owner")])


def of_a_package(_: UserSetup, found: Reading) -> Values | None:
    return None if found["owner"] in NO_PACKAGES else {}


def first_release(setup: UserSetup, _: Reading) -> Values:
    return {"first": install_one_of(nearest(setup.stacks, "0")[:1], companions=("torchvision",))}
