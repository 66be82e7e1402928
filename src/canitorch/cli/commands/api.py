import textwrap
from collections.abc import Callable, Iterable, Sequence
from typing import Annotated, Literal

from packaging.version import Version
from rich import box
from rich.table import Table as Grid
from rich.text import Text
from typer import Argument, Option

from canitorch.census.reading import load_census
from canitorch.cli.options import AsJson, Results
from canitorch.cli.output import say, say_json, styled
from canitorch.cli.values import print_findings
from canitorch.common.errors import BadInput
from canitorch.common.grouping import grouped
from canitorch.common.project import find_knowledge
from canitorch.lookup.api import api_document, full_name
from canitorch.lookup.older import from_older_release, older_name
from canitorch.results.document import Json
from canitorch.results.status import WITHOUT_GPU_MEANS

Ranges = Callable[[Iterable[str]], str]
MESSAGE_WIDTH = 90
STYLES = {"present": "green", "deprecated": "yellow", "removed": "red", "unknown": "dim italic"}


def command(
    name: Annotated[str, Argument(help="Such as torch.mm, F.gelu, nn.SiLU or Tensor.mT.")],
    device: Annotated[Literal["cpu", "cuda"], Option(help="The device of the dtypes.")] = "cpu",
    results: Results = None,
    as_json: AsJson = False,
) -> None:
    """Print the releases that have a name, with its arguments and dtypes."""
    project = find_knowledge(results)
    census = load_census(project)
    try:
        answer = api_document(census, full_name(census, name), device)
    except BadInput as error:
        if not (older := older_name(project, name)):
            raise
        cause = f"{name} {from_older_release(older[1])}"
        raise BadInput(cause, f"See `canitorch show {older[0]}`.") from error
    if as_json:
        say_json(answer)
    else:
        print_api(answer, lambda members: census.describe(answer["name"], set(members)))


def print_api(answer: Json, ranges: Ranges) -> None:
    say(answer["name"] + (f" ({answer['kind']})" if answer["kind"] else ""), "bold")
    _print_states(answer, ranges)
    if answer["kind"] in ("function", "class"):
        _print_arguments(answer["arguments"], ranges)
    if answer["calls"]:
        _print_dtypes(answer["calls"], answer["device"], ranges)
    if answer["value_changes"]:
        say("\nChanged values on cpu", "bold")
        print_findings(answer["value_changes"], f"canitorch values {answer['name']}")
    if answer.get("without_gpu"):
        _print_without_gpu(answer["without_gpu"], ranges)
    if answer["device"] == "cuda" and answer["unmeasured"]:
        say(f"\nnot-run on cuda: {ranges(answer['unmeasured'])}. The names are the CPU census's.")


def _print_states(answer: Json, ranges: Ranges) -> None:
    by_state = grouped((group["state"], group) for group in answer["states"])
    for state in sorted(by_state, key=lambda each: each == "unknown"):
        groups = by_state[state]
        label = styled(f"  {state:<11}", STYLES.get(state, ""))
        say(label + styled(ranges(_releases(groups))))
        for group in groups if state == "unknown" else [g for g in groups if g["message"]][-1:]:
            where = f"{ranges(group['releases'])}: " if len(groups) > 1 else ""
            say(f"{'':<13}{where}{group['message']}", "dim")
    if answer["needs_import"]:
        say(f"  `import torch` alone does not load it on {ranges(answer['needs_import'])}")
    for build, state in answer["other_builds"].items():
        say(f"  {state:<11}{build} (no release)")


def _print_arguments(arguments: Json, ranges: Ranges) -> None:
    if arguments["keywords"]:
        grid = _grid("argument", "taken on", "default")
        for keyword in arguments["keywords"]:
            defaults = styled(
                _defaults(keyword, ranges), "bold" if keyword["default_changed"] else ""
            )
            grid.add_row(styled(keyword["name"]), ranges(keyword["releases"]), defaults)
        say()
        say(grid)
    if arguments["any_keyword"]:
        say(f"It may take other keywords on {ranges(arguments['any_keyword'])}.")
    if arguments["unknown"]:
        say(f"Its arguments are not known on {ranges(arguments['unknown'])}.")


def _defaults(keyword: Json, ranges: Ranges) -> str:
    words = {None: "required", "?": "not known"}
    several = len(keyword["defaults"]) > 1
    return "\n".join(
        words.get(each["default"], each["default"])
        + (f" on {ranges(each['releases'])}" if several else "")
        for each in keyword["defaults"]
    )


def _print_dtypes(calls: Sequence[Json], device: str, ranges: Ranges) -> None:
    grid = _grid(f"dtype on {device}", "works on", "backward works on", "fails on")
    for dtype in dict.fromkeys(call["dtype"] for call in calls):
        own = [call for call in calls if call["dtype"] == dtype]
        backward = ranges(_releases(call for call in own if call["backward"] == "works"))
        grid.add_row(dtype, _working(own, ranges), backward, _failing(own, ranges))
    say()
    say(grid)


def _print_without_gpu(dtypes: Json, ranges: Ranges) -> None:
    grid = _grid(
        "dtype, without a GPU", "no error on", "raises on", "backward raises on", "unknown on"
    )
    for dtype, each in dtypes.items():
        columns = ("accepts", "refuses", "backward_refuses", "unknown")
        grid.add_row(dtype, *(styled(ranges(each[name]), "italic") for name in columns))
    say()
    say(grid)
    say(WITHOUT_GPU_MEANS, "italic")


def _working(calls: Sequence[Json], ranges: Ranges) -> Text:
    working = [call for call in calls if call["status"] == "works"]
    lines = []
    for result in dict.fromkeys(call["result"] for call in working):
        releases = _releases(call for call in working if call["result"] == result)
        gives = "" if result in (None, calls[0]["dtype"]) else f" (gives {result})"
        lines.append(styled(ranges(releases), "green") + styled(gives))
    return Text("\n").join(lines)


def _failing(calls: Sequence[Json], ranges: Ranges) -> Text:
    """Each way of failing, with the message of its newest release."""
    lines = []
    for status in ("fails", "crash", "timeout", "unknown"):
        if own := [call for call in calls if call["status"] == status]:
            prefix = "" if status == "fails" else f"{status}: "
            lines.append(styled(prefix + ranges(_releases(own)), STYLES.get(status, "red")))
            newest = max(own, key=lambda call: Version(call["releases"][-1]))
            lines.append(styled(textwrap.shorten(newest["message"], MESSAGE_WIDTH), "dim"))
    return Text("\n").join(lines)


def _releases(groups: Iterable[Json]) -> list[str]:
    return [torch for group in groups for torch in group["releases"]]


def _grid(*headings: str) -> Grid:
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False)
    for heading in headings:
        grid.add_column(heading, overflow="fold")
    return grid
