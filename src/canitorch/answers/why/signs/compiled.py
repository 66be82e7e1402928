"""What the loader and the compiler say of an extension that was written for another torch."""

from collections.abc import Iterator
from functools import cache

from canitorch.answers.fixes.installing import UserSetup, install_one_of
from canitorch.answers.why.signs.gpus import all_cudas
from canitorch.answers.why.signs.questions import echoed, every, where_it_turns
from canitorch.answers.why.signs.table import Reading, Slots, Values, any_text
from canitorch.core.grouping import grouped
from canitorch.subjects.installs.architectures import cuda_number, cuda_version
from canitorch.subjects.installs.reading import OWN_HEADER, InstallCensus
from canitorch.subjects.installs.stacks import nearest, releases_in

THC = ("THC/THC.h", "THC/THCGeneral.h")
Alike = dict[str, dict[str, list[str]]]


def of_torch(setup: UserSetup) -> str:
    return setup.census.installs.torch_symbol.pattern


def symbols_alike(setup: UserSetup) -> Alike:
    return {"symbol": {each[0]: each for each in setup.census.installs.symbols_by_history()}}


def symbol_questions(setup: UserSetup) -> Iterator[Slots]:
    keys = [*symbols_alike(setup)["symbol"], any_text("symbol")]
    for key in keys:
        torch = where_it_turns(setup, [setup.census.installs.with_symbol_key(key)])
        yield from every(torch=torch, symbol=[key], **echoed("owner", "strings"))
    yield from every(symbol=keys, owner=["torch"])


def undefined_symbol(setup: UserSetup, found: Reading) -> Values | None:
    if (owner := found["owner"]) == "torch":
        return None
    exported, stack = setup.census.installs.with_symbol_key(found["symbol"]), setup.stack
    exporting = [each for each in setup.stacks if exported.get(each.torch)]
    with_abi = [each for each in setup.stacks if each.build and each.build.cxx11_abi]
    # A symbol that the newest release has can be missing only from an older one.
    own = stack.torch if stack else "0" if setup.stacks[-1] in exporting else None
    return {
        "subject": owner or "The extension",
        "it": owner or "it",
        "is_known": bool(stack),
        "exporting": releases_in(exporting),
        "is_other_build": stack in exporting or exporting == setup.stacks,
        "with_abi": found["strings"] and releases_in(with_abi),
        "nearest": install_one_of(nearest(exporting, own)),
    }


def headers_alike(setup: UserSetup) -> Alike:
    """A header that has a namesake may have moved, and so has an answer of its own."""
    namesakes = _by_file_name(setup.census.installs)
    groups = grouped(
        (each if each in THC or namesakes[each.rpartition("/")[2]][1:] else history, each)
        for history, alike in enumerate(setup.census.installs.headers_by_history())
        for each in filter(OWN_HEADER.match, alike)
    )
    return {"header": {each[0]: each for each in groups.values()}}


def header_questions(setup: UserSetup) -> Iterator[Slots]:
    tables = setup.census.installs
    for header in headers_alike(setup)["header"]:
        rows = map(tables.with_header, _by_file_name(tables)[header.rpartition("/")[2]])
        yield from every(torch=where_it_turns(setup, list(rows)), header=[header])


def missing_header(setup: UserSetup, found: Reading) -> Values | None:
    header, tables = found["header"], setup.census.installs
    ships, newest = tables.with_header(header), setup.stack or setup.stacks[-1]
    having = [each for each in setup.stacks if ships.get(each.torch)]
    if not having or not OWN_HEADER.match(header):
        return None
    moved = [
        other
        for other in ([] if header in THC else _by_file_name(tables)[header.rpartition("/")[2]])
        if "/" in other and (row := tables.with_header(other)).get(newest.torch)
        if not row.get(having[0].torch)
    ]
    return {
        "having": releases_in(having),
        "lacking": setup.stack not in having and tables.known.of(ships) - releases_in(having),
        "is_thc": header in THC,
        "moved": min(moved, key=len, default=None),
        "is_gone": not moved and header not in THC,
        "last": install_one_of(having[::-1]),
    }


@cache
def _by_file_name(tables: InstallCensus) -> dict[str, list[str]]:
    return grouped((each.rpartition("/")[2], each) for each in tables.headers())


def standard_questions(setup: UserSetup) -> Iterator[Slots]:
    standards = {str(each.build.cxx_standard) for each in setup.stacks if each.build}
    return every(needed=sorted(standards))


def old_standard(setup: UserSetup, found: Reading) -> Values:
    standards = {each: each.build.cxx_standard for each in setup.stacks if each.build}
    needing = [each for each, standard in standards.items() if standard >= int(found["needed"])]
    older = install_one_of([each for each in standards if each not in needing][::-1])
    return {"needing": releases_in(needing), "older": older}


def toolkit_questions(setup: UserSetup) -> Iterator[Slots]:
    cudas = [each.cuda for each in setup.stacks if each.cuda]
    toolkits = map(cuda_version, range(min(cudas, default=0), max(cudas, default=0) + 20))
    return every(toolkit=toolkits, own=[any_text("own")])


def other_toolkit(setup: UserSetup, found: Reading) -> Values:
    cuda = cuda_number(found["toolkit"])
    fitting = [each for each in setup.stacks if each.cuda and each.cuda // 10 == cuda // 10]
    exact_first = sorted(fitting, key=lambda each: each.cuda == cuda)[::-1]
    cudas = tuple(each for each in all_cudas(setup) if each // 10 == cuda // 10)
    return {"fitting": releases_in(fitting), "other": install_one_of(exact_first, cudas=cudas)}
