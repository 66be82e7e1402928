"""What an operator does with each dtype."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from textwrap import shorten

from packaging.version import Version

from canitorch.answers.census import Census
from canitorch.core.grouping import grouped
from canitorch.core.matrix.model import WITHOUT_GPU, Device, Target
from canitorch.render.blocks import Grid, Line, Styled, quoted
from canitorch.subjects.operators.model import DTYPES

MESSAGE_WIDTH = 90
Ranges = Callable[[Collection[str]], str]


@dataclass(frozen=True)
class DtypeCall:
    """The releases on which the operator does one thing with one dtype."""

    dtype: str
    status: str
    result: str | None
    message: str
    backward: str | None
    backward_message: str
    releases: list[str]


@dataclass(frozen=True)
class HostCall:
    """What CUDA's host code does with one dtype, on the releases that no GPU has run."""

    accepts: list[str]
    refuses: list[str]
    unknown: list[str]
    backward_accepts: list[str]
    backward_refuses: list[str]
    message: str | None  # the newest


def calls_of(census: Census, name: str, device: Device) -> list[DtypeCall]:
    operators, sampled = census.operators, _sampled_name(census, name, device)
    return [
        DtypeCall(dtype, **vars(each), releases=releases)
        for dtype in (DTYPES if sampled else ())
        for each, releases in grouped(
            (operators.call(sampled, dtype, t, device), t) for t in operators.releases(device)
        ).items()
    ]


def host_calls_of(census: Census, name: str) -> dict[str, HostCall]:
    found, sampled = {}, _sampled_name(census, name, WITHOUT_GPU)
    for dtype in DTYPES if sampled else ():
        calls = census.operators.host_calls(sampled, dtype).items()
        forward = grouped((each.status, torch) for torch, each in calls)
        backward = grouped((each.backward, torch) for torch, each in calls)
        found[dtype] = HostCall(
            accepts=forward.get("works", []),
            refuses=forward.get("fails", []),
            unknown=forward.get("unknown", []),
            backward_accepts=backward.get("works", []),
            backward_refuses=backward.get("fails", []),
            message={each.status: each.message for _, each in calls}.get("fails"),
        )
    return found


def _sampled_name(census: Census, name: str, device: Target) -> str:
    """The name itself, or one that is the same object wherever either works. Else empty."""
    ending = "." + name.rpartition(".")[2]
    namesakes = [each for each in census.operators.names(device) if each.endswith(ending)]
    if name in namesakes:
        return name

    def homes(each: str) -> list[str | None]:
        return [found.home for found in census.names.history(each).values()]

    return next((each for each in namesakes if homes(each) == homes(name)), "")


def calls_grid(calls: Sequence[DtypeCall], device: Device, ranges: Ranges) -> Grid:
    rows = []
    for dtype, own in grouped((each.dtype, each) for each in calls).items():
        backward = ranges([t for each in own if each.backward == "works" for t in each.releases])
        working, failing = list(_working(own, ranges)), list(_failing(own, ranges))
        rows.append([[Line(dtype)], working, [Line(backward)], failing])
    return Grid([f"dtype on {device}", "works on", "backward works on", "fails on"], rows)


def host_calls_grid(calls: Mapping[str, HostCall], ranges: Ranges) -> Grid:
    rows = []
    for dtype, each in calls.items():
        columns = each.accepts, each.refuses, each.backward_refuses, each.unknown
        rows.append(
            [[Line(dtype)], *([Line(ranges(on) if on else "", style="aside")] for on in columns)]
        )
    headings = (
        "dtype, without a GPU",
        "no error on",
        "raises on",
        "backward raises on",
        "unknown on",
    )
    return Grid(headings, rows)


def _working(calls: Sequence[DtypeCall], ranges: Ranges) -> Iterator[Line]:
    pairs = ((each.result, t) for each in calls if each.status == "works" for t in each.releases)
    for result, releases in grouped(pairs).items():
        gives = "" if result in (None, calls[0].dtype) else f" (gives {result})"
        yield Line(Styled(ranges(releases), "good"), gives)


def _failing(calls: Sequence[DtypeCall], ranges: Ranges) -> Iterator[Line]:
    """Each way of failing, with the message of its newest release."""
    for kind in ("fails", "crash", "timeout", "unknown"):
        if own := [each for each in calls if each.status == kind]:
            releases = ranges([torch for each in own for torch in each.releases])
            told = releases if kind == "fails" else f"{kind}: {releases}"
            yield Line(told, style="unknown" if kind == "unknown" else "bad")
            newest = max(own, key=lambda each: Version(each.releases[-1]))
            yield Line(quoted(shorten(newest.message, MESSAGE_WIDTH), "faint"))
