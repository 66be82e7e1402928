"""A build that has no kernels for the GPU, needs a newer driver, or has no CUDA at all."""

from collections.abc import Iterator
from functools import cache, partial

from canitorch.census.model import Platform
from canitorch.census.stack_tables import StackTables
from canitorch.stack.fitting import StackQuestion
from canitorch.stack.gpu_names import CARDS, Card
from canitorch.stack.releases import Release, nearest, ranges
from canitorch.why.stack_errors.context import DOCTOR, WINDOWS, Advice, Context, Fix
from canitorch.why.stack_errors.signs import Sign, Slots, any_text, every

CAPABILITY = (
    r"CUDA capability sm_(?P<major>\d+)(?P<minor>\d) is not compatible"
    r"|which is of (?:cuda|compute) capability (?:\(CC\) )?(?P<major2>\d+)\.(?P<minor2>\d)"
)
NO_KERNEL = (
    r"no kernel image is available for execution|invalid value for --gpu-architecture"
    r"|invalid device function"
)
OLD_DRIVER = r"driver on your system is too old \(found version (?P<major>\d+)0(?P<minor>\d)\d\)"
CPU_ONLY = "Torch not compiled with CUDA enabled"
ON_MAC = r"(?P<mac>/Users/|/opt/homebrew/|darwin)"
ASK = "canitorch stack --gpu NAME"


def signs(context: Context) -> Iterator[Sign]:
    def by_setup(**slots: list[str]) -> Iterator[Slots]:
        yield from every(platform=["", WINDOWS], python=context.any_python, **slots)

    def by_torch_too(**slots: list[str]) -> Iterator[Slots]:
        yield from by_setup(**slots)
        yield from every(platform=["", WINDOWS], torch=context.any_torch, **slots)

    def by_card(is_stated: bool) -> Iterator[Slots]:
        yield from [] if is_stated else [{}]
        for card in dict.fromkeys(CARDS.values()):
            major, minor = ([each if is_stated else ""] for each in card.split("."))
            yield from by_torch_too(major=major, minor=minor, card=[card], gpu=[any_text("gpu")])
            yield from by_setup(major=major, minor=minor) if is_stated else []

    def by_driver() -> Iterator[Slots]:
        cudas = [each.cuda for each in context.releases if each.cuda]
        majors = range(min(cudas, default=0) // 10 - 1, max(cudas, default=0) // 10 + 1)
        yield from by_setup(major=list(map(str, majors)), minor=list("0123456789"))

    yield Sign(_no_kernels, [CAPABILITY], partial(by_card, True))
    yield Sign(_no_kernels, [NO_KERNEL], partial(by_card, False))
    yield Sign(_old_driver, [OLD_DRIVER], by_driver)
    yield Sign(_cpu_only, [CPU_ONLY], partial(by_torch_too, mac=["", any_text("mac")]), [ON_MAC])


def _no_kernels(context: Context, major: str = "", minor: str = "") -> Advice:
    if not (capability := f"{major}.{minor}" if major else context.card):
        summary = "Your torch, or an extension of it, holds no code for your GPU's architecture."
        fixes = [Fix("To see which, with its command:", DOCTOR), Fix("Or ask by name:", ASK)]
        return Advice("gpu", summary, fixes)
    card = Card(f"the {context.gpu}" if context.card == capability else capability, capability)
    release = context.release
    is_torch_s_word = major or context.flavour
    if release and release.kernels_for(card.capability) and not is_torch_s_word:
        summary = f"The default wheel of torch {release.torch} has code for {card}, so this is "
        summary += "another build of torch, or the kernel is an extension's."
        fix = Fix("Build the extension again with", f"TORCH_CUDA_ARCH_LIST={card.capability}")
        return Advice("gpu", summary, [Fix("To see what your torch has:", DOCTOR), fix])
    question = StackQuestion(context.tables, platform=context.platform, card=card)
    (fitting, others), fixes = _serving(context.tables, context.platform, capability), []
    if release in others + fitting and release:
        what = f"Keep {release.torch}"
        if question.flavour(release):
            what += ", in a build reported to fit"
        fixes.append(
            context.install(what, release, question.flavour(release), ["--force-reinstall"])
        )
    for each in [r for r in context.for_python(fitting)[-1:] if r != release]:
        what = "Or install the newest" if fixes else "Install the newest"
        fixes.append(context.install(what, each, question.flavour(each)))
    summary = f"Your build of torch holds no code for {card}. "
    wheels = "Builds reported to have it" if context.platform else "The default wheels that do"
    summary += f"{wheels}: {ranges(fitting)}." if fitting else "No known release does."
    if others:
        summary += f" Other builds of {ranges(others)} are reported to."
    return Advice("gpu", summary, fixes)


@cache
def _serving(
    tables: StackTables, platform: Platform | None, capability: str
) -> tuple[list[Release], list[Release]]:
    question = StackQuestion(tables, platform=platform, card=Card("", capability))
    return question.fitting, question.with_other_builds


def _old_driver(context: Context, major: str, minor: str) -> Advice:
    # From CUDA 11 on, a driver also runs the later minor versions of its own major one.
    limit = int(major) * 10 + (9 if int(major) >= 11 else int(minor))
    runs = [each for each in context.releases if each.cuda and each.cuda <= limit]
    summary = f"Your driver is for CUDA {major}.{minor}, and your torch was built for a later one."
    if runs:
        summary += f" It runs the default wheels of {ranges(runs)}."
    fixes, release = [Fix("Update the driver.")], context.release
    if release and (older := [each for each in release.flavours if each <= limit]):
        what = f"Or keep {release.torch}, in a build reported to fit"
        fixes.append(context.install(what, release, f"cu{older[-1]}", ["--force-reinstall"]))
    else:
        for each in context.for_python(runs)[-1:]:
            flavour = context.platform and f"cu{each.cuda}"
            fixes.append(context.install("Or install the newest that it runs", each, flavour))
    return Advice("driver", summary, fixes)


def _cpu_only(context: Context, mac: str = "") -> Advice | None:
    if not context.releases:
        return None
    summary = "This is a CPU-only build of torch, as the default wheels for Windows and macOS are."
    no_gpu = Fix('Without one, write "cpu" where the code has "cuda" or .cuda().')
    if mac:
        return Advice("gpu", f"{summary} No build for macOS has CUDA.", [no_gpu])
    release = context.release or nearest(context.for_python(context.releases), None)[0]
    flavour = f"cu{release.cuda}"  # on Windows, the default index would give the same build again
    fix = context.install(
        "For an NVIDIA GPU, install a CUDA build", release, flavour, ["--force-reinstall"]
    )
    return Advice("gpu", summary, [fix, Fix("The build for your very GPU:", DOCTOR), no_gpu])
