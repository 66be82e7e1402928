"""What the loader and the compiler say of an extension that was written for another torch."""

import re
from collections.abc import Iterator
from functools import cache

from canitorch.census.architectures import cuda_number
from canitorch.census.stack_tables import StackTables
from canitorch.common.grouping import grouped
from canitorch.matrix.ranges import describe
from canitorch.probe.symbols import OF_TORCH
from canitorch.stack.releases import Release, nearest, ranges
from canitorch.why.stack_errors.context import DOCTOR, WINDOWS, Advice, Context, Fix
from canitorch.why.stack_errors.signs import Sign, Slots, any_text, every

MISSING = r"(?:undefined symbol: ?|Symbol not found: \(?_)"
UNDEFINED = (
    r"(?:-packages/(?:[\w.-]+\.egg/)?(?P<owner>\w+)\S{0,300}: )?"
    rf"{MISSING}(?={OF_TORCH.pattern})(?P<symbol>\w{{1,2000}})"
)
OF_STRINGS = rf"{MISSING}\w{{0,2000}}?(?P<strings>__cxx11|B5cxx11|RKSs|[EPR]Ss)"
NO_HEADER = (
    r"fatal error: (?P<header>[\w/.+-]+): No such file|'(?P<header2>[\w/.+-]+)' file not found"
    r"|Cannot open include file: '(?P<header3>[\w/.+-]+)'"
)
OWN_HEADER = re.compile(r"(torch|ATen|c10d?|TH\w*|caffe2)/")
STANDARD = (
    r"C\+\+(?P<needed>\d\d) or later compatible compiler is required"
    r"|You need C\+\+(?P<needed2>\d\d) to compile Py"
)
TOOLKIT = (
    r"detected CUDA version \((?P<toolkit>\d+\.\d)\) mismatches the version that was used to "
    r"compile PyTorch \((?P<own>\d+\.\d)\)"
)
THC = ("THC/THC.h", "THC/THCGeneral.h")
WITHOUT_THC = """#include <ATen/cuda/CUDAContext.h>   // in place of <THC/THC.h>; delete THCState
#include <ATen/ceil_div.h>           // at::ceil_div for THCCeilDiv
#include <c10/cuda/CUDAException.h>  // C10_CUDA_CHECK for THCudaCheck"""


def signs(context: Context) -> Iterator[Sign]:
    def symbols() -> dict[str, dict[str, list[str]]]:
        return {"symbol": {each[0]: each for each in context.tables.symbols_by_history()}}

    def by_symbol() -> Iterator[Slots]:
        keys, strings = [*symbols()["symbol"], any_text("symbol")], ["", any_text("strings")]
        yield from every(symbol=keys, owner=["", any_text("owner")], strings=strings)
        yield from every(symbol=keys, owner=["torch"])

    def headers() -> dict[str, dict[str, list[str]]]:
        """A header that has a namesake may have moved, and so has an answer of its own."""
        namesakes = _by_file_name(context.tables)
        groups = grouped(
            (each if each in THC or namesakes[each.rpartition("/")[2]][1:] else history, each)
            for history, alike in enumerate(context.tables.headers_by_history())
            for each in filter(OWN_HEADER.match, alike)
        )
        return {"header": {each[0]: each for each in groups.values()}}

    def by_standard() -> Iterator[Slots]:
        standards = {str(each.build.cxx_standard) for each in context.releases if each.build}
        return every(needed=sorted(standards), python=context.any_python)

    def by_toolkit() -> Iterator[Slots]:
        cudas = [each.cuda for each in context.releases if each.cuda]
        numbers = range(min(cudas, default=0), max(cudas, default=0) + 20)
        toolkits = [f"{each // 10}.{each % 10}" for each in numbers]
        return every(
            toolkit=toolkits,
            own=[any_text("own")],
            python=context.any_python,
            platform=["", WINDOWS],
        )

    yield Sign(_undefined_symbol, [UNDEFINED], by_symbol, [OF_STRINGS], symbols, ignores_case=False)
    yield Sign(_missing_header, [NO_HEADER], lambda: every(**headers()), alike=headers)
    yield Sign(_old_standard, [STANDARD], by_standard)
    yield Sign(_other_toolkit, [TOOLKIT], by_toolkit)


def _undefined_symbol(
    context: Context, symbol: str, owner: str = "", strings: str = ""
) -> Advice | None:
    if owner == "torch":
        return None
    exported, release = context.tables.with_symbol_key(symbol), context.release
    exporting = [each for each in context.releases if exported.get(each.torch)]
    rebuild = Fix(f"Build {owner or 'it'} from source against your torch, or get its wheel for it.")
    owner = owner or "The extension"
    summary = f"{owner} was compiled against another build of torch than yours."
    if not exporting:
        summary += " The symbol that it needs is torch's, but is in no release's table."
        return Advice("extension", summary, [rebuild, Fix("To check all its symbols:", DOCTOR)])
    if release in exporting or len(exporting) == len(context.releases):
        summary = f"{owner} needs a C++ symbol that the default wheels of {ranges(exporting)} "
        summary += "export. So your torch is another build, such as a CPU-only one, or was not "
        summary += "imported first."
        return Advice("extension", summary, [Fix("Import torch before it. Then:", DOCTOR), rebuild])
    summary += f" The symbol that it needs is exported by {ranges(exporting)}"
    summary += f", not {release.torch}." if release else "."
    if strings:
        new = [each for each in context.releases if each.build and each.build.cxx11_abi]
        summary += f" It holds a string, so the C++11 ABI must agree too: {ranges(new)} have it."
    # A symbol that the newest release has can be missing only from an older one.
    own = release.torch if release else "0" if context.releases[-1] in exporting else None
    (likeliest,) = nearest(context.for_python(exporting), own)
    fix = context.install("Or install the nearest torch that has it", likeliest)
    return Advice("extension", summary, [rebuild, fix, Fix("To check all its symbols:", DOCTOR)])


def _missing_header(context: Context, header: str) -> Advice | None:
    ships = context.tables.with_header(header)
    having = [each for each in context.releases if ships.get(each.torch)]
    if not having or not OWN_HEADER.match(header):
        return None
    if all(ships.values()) or context.release in having:
        summary = f"torch {ranges(having)} ships {header}, so the compiler is not told where."
        paths = "from torch.utils.cpp_extension import include_paths; print(include_paths())"
        return Advice("header", summary, [Fix("Give it these with -I:", f'python -c "{paths}"')])
    lacking = describe([torch for torch, has in ships.items() if not has], context.tables.known)
    summary = f"{header} ships with torch {ranges(having)}, and not with {lacking}."
    pin = context.install("Or build against a release that has it", context.for_python(having)[-1])
    return Advice("header", summary, [_in_its_place(context, header, having), pin])


def _in_its_place(context: Context, header: str, having: list[Release]) -> Fix:
    newest = context.release or context.releases[-1]
    if header in THC:
        return Fix("Drop the include. ATen has what it gave:", WITHOUT_THC)
    moved = [
        other
        for other in _by_file_name(context.tables)[header.rpartition("/")[2]]
        if "/" in other and (ships := context.tables.with_header(other)).get(newest.torch)
        if not ships.get(having[0].torch)
    ]
    if moved:
        return Fix("A header of that name is now here:", f"#include <{min(moved, key=len)}>")
    return Fix("Drop the include, and see what the compiler then misses.")


@cache
def _by_file_name(tables: StackTables) -> dict[str, list[str]]:
    return grouped((each.rpartition("/")[2], each) for each in tables.headers())


def _old_standard(context: Context, needed: str) -> Advice:
    standards = {each: each.build.cxx_standard for each in context.releases if each.build}
    needing = [each for each, standard in standards.items() if standard >= int(needed)]
    summary = f"torch {ranges(needing)} needs C++{needed} "
    summary += "or later, and the extension asks the compiler for an older standard."
    older = context.for_python([each for each in standards if each not in needing])
    fixes = [Fix("In its setup.py or CMakeLists.txt, change every -std= to", f"-std=c++{needed}")]
    fixes += [context.install("Or build against an older release", each) for each in older[-1:]]
    return Advice("c++", summary, fixes)


def _other_toolkit(context: Context, toolkit: str, own: str) -> Advice:
    cuda = cuda_number(toolkit)
    fitting = [each for each in context.releases if each.cuda and each.cuda // 10 == cuda // 10]
    summary = f"The nvcc that builds the extension is of CUDA {toolkit}, and your torch is a CUDA "
    summary += f"{own} build. Their major versions must agree."
    if fitting:
        summary += f" The default wheels of {ranges(fitting)} fit that nvcc."
    fixes = [Fix(f"Keep your torch: install the CUDA {own} toolkit, and set CUDA_HOME to it.")]
    usable = context.for_python(fitting)
    for each in ([r for r in usable if r.cuda == cuda] or usable)[-1:]:
        flavour = context.platform and f"cu{each.cuda}"
        fixes.append(context.install("Or install a torch that fits", each, flavour))
    return Advice("toolkit", summary, fixes)
