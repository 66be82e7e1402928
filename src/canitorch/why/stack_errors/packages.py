"""NumPy, a companion, an extension or Python that is not the one that this torch goes with."""

import re
from collections.abc import Iterator
from functools import partial

from packaging.version import Version

from canitorch.census.architectures import cuda_number
from canitorch.census.stack_tables import NUMPY
from canitorch.results.status import headline
from canitorch.stack.releases import Release, install_command, nearest, python_range, ranges
from canitorch.why.matching import plain
from canitorch.why.stack_errors.context import (
    DOCTOR,
    PUBLIC,
    WINDOWS,
    Advice,
    Context,
    Fix,
    version_of,
)
from canitorch.why.stack_errors.signs import Sign, Slots, any_text, every

VISION = "torchvision"
NUMPY_2 = r"compiled using NumPy 1\.x cannot be run in NumPy 2|_ARRAY_API not found"
# NumPy prints the frames that imported the stale module, and that module is the last.
NUMPY_2_IN_TORCH = (
    r"Failed to initialize NumPy|tensor_numpy\.cpp"
    r"|NumPy 1\.x(?:(?!AttributeError|ImportError).){0,20000}-packages[\\/]+torch(?!\w)"
    r"(?:(?!-packages).){0,2000}?(?:AttributeError|ImportError|$)"
)
NO_FRAMES = r"^(?!.*-packages)"
NUMPY_MAJOR = r"(?<![\w.-])numpy(?: version)?[ =:(`'\"-]{1,6}v?(?P<major>\d)\.\d"
NO_NUMPY = r"Numpy is not available|Could not infer dtype of numpy\.(float|int|uint)\d"
OLD_NUMPY = r"Failed to initialize NumPy: module compiled against API version"
# {0} is the companion. What mismatched pairs really raised is sought too.
MISMATCH = (
    r"(operator|No such operator) {0}::\w+|partially initialized module '{0}' has no attribute "
    r"'(extension|lib)'|[\\/]{0}[\\/][\w./\\-]+: undefined symbol|Could not load this library: "
    r"\S+{0}|Couldn't load custom C\+\+ ops.{{0,400}}{0}"
    r"|Symbol not found: .{{0,600}}Referenced from: (<\S+> )?\S+/{0}/"
)
NEW_PILLOW = r"cannot import name '?PILLOW_VERSION"
NO_LIBRARY = r"lib(cudart|torch|c10)\S*: cannot open shared object|undefined symbol"
NO_COMPILE = (
    r"Python (?P<refused>3\.\d+)\+ not yet supported for torch\.compile"
    r"|(?:Dynamo|torch\.compile) is not supported on Python (?P<refused2>3\.\d+)\+"
)
ENDS_IN = r"-packages[\\/]+{0}(?!\w)(?!.*?-packages[\\/]+(?!(?:torch|{0})(?!\w))\w)"
CUDA_DIFFERS = (
    r"PyTorch has CUDA version[= ](?P<own>\d+\.\d+) (?:and|whereas) "
    r"{0} has CUDA version[= ](?P<other>\d+\.\d+)"
)
BUILT_FOR = (
    rf"\b(?P<name>\w{{1,40}}) was built for: PyTorch (?P<build>(?P<wanted>{PUBLIC})"
    rf"(?:\+(?P<flavour>\w{{1,20}}))?) with CUDA \w+ \(you have (?!(?P=build)\))"
    rf"(?P<own>{PUBLIC})(?:\+(?P<yours>\w{{1,20}}))?\)"
)


def signs(context: Context) -> Iterator[Sign]:
    def by_torch(**slots: list[str]) -> Iterator[Slots]:
        yield from every(torch=context.any_torch, **slots)
        yield from every(python=context.any_python, **slots)

    yield Sign(_numpy_missing, ["Failed to initialize NumPy: No module named 'numpy'"], by_torch)
    yield Sign(_numpy_too_old, [OLD_NUMPY], by_torch)
    yield Sign(partial(_numpy_2, is_sure=True), [NUMPY_2, NUMPY_2_IN_TORCH], by_torch)
    yield Sign(_numpy_2_in_any_module, [NUMPY_2, NO_FRAMES], lambda: [{}])
    yield Sign(_numpy_2, [NO_NUMPY], partial(by_torch, major=["", "1"]), [NUMPY_MAJOR])
    yield Sign(_new_pillow, [NEW_PILLOW], lambda: [{}])
    companions = context.tables.matrix.companions
    for name in companions:
        explain = partial(_cuda_differs, name=name)
        yield Sign(explain, [CUDA_DIFFERS.format(name)], partial(_cuda_questions, context))
    yield Sign(_built_for, [BUILT_FOR], partial(_build_questions, context))
    for name in companions:
        for patterns in ([MISMATCH.format(name)], _recorded(context, name)):
            questions = partial(_mismatch_questions, context, name)
            details = [version_of(name, "version")]
            yield Sign(partial(_mismatch, name=name), patterns, questions, details)
    yield Sign(_compile_python, [NO_COMPILE], lambda: every(refused=context.any_python[1:]))


def _numpy_missing(context: Context) -> Advice:
    release = context.release
    wanted = "numpy<2" if release and release.takes_numpy(2) is False else NUMPY
    fix = Fix("Install it:", install_command([wanted]))
    return Advice(NUMPY, "NumPy is not installed, and torch does not bring it.", [fix])


def _numpy_too_old(context: Context) -> Advice:
    wanted = NUMPY if context.release and context.release.takes_numpy(2) else "numpy<2"
    fix = Fix("Upgrade it:", install_command(["--upgrade", wanted]))
    return Advice(NUMPY, "Your NumPy is older than the one that torch was built with.", [fix])


def _numpy_2(context: Context, is_sure: bool = False, major: str = "") -> Advice:
    release = context.release
    taking, facts = _taking_numpy_2(context)
    if not is_sure and (release in taking or major == "1"):
        summary = f"torch cannot load NumPy, and the usual cause is not yours: {facts}"
        return Advice(NUMPY, summary, [Fix("NumPy may be missing or broken. To see:", DOCTOR)])
    lead = "Your torch was built for NumPy 1, and NumPy 2 is installed."
    fixes = [Fix("Keep your torch:", install_command(["numpy<2"]))]
    later = [each for each in context.for_python(taking) if each != release]
    fixes += [context.install("Or move on", each) for each in nearest(later, "0")]
    return Advice(
        NUMPY, f"{lead if is_sure else 'Most likely NumPy 2 is installed.'} {facts}", fixes
    )


def _numpy_2_in_any_module(context: Context) -> Advice:
    summary = "NumPy 2 is installed beside a module that was built for NumPy 1. The text does not "
    summary += f"say which. {_taking_numpy_2(context)[1]}"
    return Advice(NUMPY, summary, [Fix("Whichever it is:", install_command(["numpy<2"]))])


def _taking_numpy_2(context: Context) -> tuple[list[Release], str]:
    refusing = [each for each in context.releases if each.takes_numpy(2) is False]
    taking = [each for each in context.releases if each.takes_numpy(2)]
    return taking, f"torch {ranges(refusing)} cannot use NumPy 2, and {ranges(taking)} can."


def _new_pillow(context: Context) -> Advice | None:
    limits = {
        each: pin
        for each in context.releases
        for pin in context.tables.matrix.companion_pins(VISION, each.torch)
        if pin.startswith("pillow")
    }
    if not limits:
        return None
    summary = f"Your Pillow no longer has that name. The {VISION} of torch "
    summary += f"{ranges(list(limits))} imports it."
    fix = Fix("Install an older one:", install_command(sorted(set(limits.values()))))
    return Advice("companion", summary, [fix])


def _cuda_questions(context: Context) -> Iterator[Slots]:
    cudas = sorted({cuda for each in context.releases for cuda in each.flavours})
    written = [f"{each // 10}.{each % 10}" for each in cudas]
    return every(own=written, other=written)


def _cuda_differs(context: Context, name: str, own: str, other: str) -> Advice:
    cuda, cudas = cuda_number(own), {cuda_number(own), cuda_number(other)}
    summary = f"torch is a CUDA {own} build and {name} a CUDA {other} build. "
    summary += "They came from different indexes, or are for different releases."
    both = [each for each in context.releases if cudas <= set(each.flavours)]
    likely = [context.release] if context.release else context.for_python(both)[-1:]
    fixes = []
    for release in likely:
        flavour = f"cu{cuda}" if cuda != release.cuda or context.platform else None
        what = f"Install both from one place, as for {release.torch}"
        fixes.append(context.install(what, release, flavour, ["--force-reinstall"], [name]))
    exact = [Fix("The command for your own release:", DOCTOR)] if not context.release else []
    return Advice("companion", summary, [*fixes, *exact])


def _build_questions(context: Context) -> Iterator[Slots]:
    echoed = {"name": [any_text("name")], "build": [any_text("build")]}
    for each in [*context.releases, None]:
        wanted = each.torch if each else any_text("wanted")
        yield from every(
            wanted=[wanted],
            flavour=["", any_text("flavour"), *([f"cu{each.cuda}"] if each else [])],
            own=[any_text("own"), wanted] if each else [any_text("own")],
            yours=["", any_text("yours")],
            platform=["", WINDOWS],
            **echoed,
        )


def _built_for(
    context: Context,
    name: str,
    build: str,
    wanted: str,
    own: str,
    flavour: str = "",
    yours: str = "",
) -> Advice:
    beside = f"{own}+{yours}" if yours else own
    summary = f"This {name} was compiled against torch {build}, and cannot load beside {beside}."
    fixes = []
    if release := context.release_of(wanted):
        is_default = flavour == f"cu{release.cuda}" and not context.platform
        again = ["--force-reinstall"] if release == context.release_of(own) else []
        index = None if is_default else flavour or None
        fixes.append(context.install("Install the torch that it is for", release, index, again))
    keep = install_command(["--upgrade", name, f"torch=={own}"], yours or None)
    fixes.append(Fix(f"Or keep your torch, if {name} has a build for it:", keep))
    return Advice("extension", summary, fixes)


def _recorded(context: Context, name: str) -> Iterator[str]:
    """The message of a mismatched pair counts only in a traceback that ends in that companion."""
    yield ENDS_IN.format(name)
    tried = (context.tables.pairings(name, each.torch).values() for each in context.releases)
    failures = {each.message for found in tried for each in found if each.works is False}
    lines = (headline(each.replace("Error:\n", "Error: ")) for each in failures)
    said = {re.sub(r" \(\S+\.py\)$", "", plain(each)) for each in lines}
    yield "|".join([NO_LIBRARY, *(re.escape(each) for each in sorted(said) if ": " in each)])


def _mismatch_questions(context: Context, name: str) -> Iterator[Slots]:
    yield from every(version=["", *context.versions(name)])
    for each in context.releases:
        versions = ["", any_text("version"), *each.companion(name)]
        builds = ["", f"cu{each.cuda}", any_text("local")]
        yield from every(version=versions, torch=[each.torch], local=builds, platform=["", WINDOWS])


def _mismatch(context: Context, name: str, version: str = "") -> Advice:
    release, summary = context.release, f"This {name} was not built for the torch beside it."
    its_own = context.versions(name).get(version, [])
    if not release or not (fitting := release.companion(name, context.python, context.platform)):
        afresh = install_command(["--force-reinstall", "torch", name])
        fixes = [Fix("To keep your torch, this prints the one command for it:", DOCTOR)]
        fixes += [context.install(f"Or install the torch for {version}", r) for r in its_own[-1:]]
        return Advice(
            "companion", summary, [*fixes, Fix("Or take the newest of both:", afresh)][:2]
        )
    if release in its_own:
        summary = f"{name} {version} is right for torch {release.torch}, so they are likely two "
        summary += "builds, such as CPU and CUDA, or another copy is imported."
        what = "Install both from one place"
        fix = context.install(what, release, context.flavour, ["--force-reinstall"], [name])
        return Advice("companion", summary, [fix, Fix("To be sure:", DOCTOR)])
    summary += f" torch {release.torch} goes with {name} {fitting[-1]}"
    summary += f", and your {version} with torch {ranges(its_own)}." if its_own else "."
    wanted = ["--no-deps", *release.companion_requirements(name, fitting[-1])]
    return Advice(
        "companion", summary, [Fix("Install it:", install_command(wanted, context.flavour))]
    )


def _compile_python(context: Context, refused: str) -> Advice | None:
    python = refused
    refusing = [each for each in context.releases if each.compiles_on().get(python) is False]
    accepting = [each for each in context.releases if each.compiles_on().get(python)]
    if not refusing:
        return None
    summary = f"torch.compile refuses Python {python} on torch {ranges(refusing)}."
    context.python = python
    fixes = [context.install("Move on", each) for each in nearest(accepting, refusing[-1].torch)]
    older = _older_pythons(context.release or refusing[-1], python)
    return Advice("python", summary, [*fixes, Fix(f"Or use Python {python_range(older[-1:])}.")])


def _older_pythons(release: Release, python: str) -> list[str]:
    return [each for each in release.pythons() if Version(each) < Version(python)]
