"""What goes with one release, in words."""

from collections.abc import Sequence

from packaging.version import Version

from canitorch.core.releases import DASH
from canitorch.subjects.installs.architectures import GPUS, cuda_number, oldest_driver
from canitorch.subjects.installs.builds import CHANNELS, TorchBuild
from canitorch.subjects.installs.gpu_names import AMD, APPLE
from canitorch.subjects.installs.model import PLATFORM_NAMES, WINDOWS, Platform
from canitorch.subjects.installs.stacks import Stack

OF_LINUX = "CUDA, NumPy and C++ are those of the default wheel for Linux x86-64."
FOR_JETSON = (
    "No build of PyTorch's is for {card}. NVIDIA makes one for each JetPack (reported): "
    + GPUS["jetson"]["source"]
)


def remarks_on(build: TorchBuild, platform: Platform | None) -> list[str]:
    """What somebody who installs this build must know. `platform` is the one that they named."""
    remarks = []
    if build.lacks_cuda:
        default = f"The default wheel for {PLATFORM_NAMES[build.platform]}"
        whose = default if build.place == "default" else "This build"
        remarks.append(f"{whose} has no CUDA. If you have an NVIDIA GPU, name it.")
    if build.is_read and not platform:
        remarks.append("On Windows this wheel has no CUDA. There, name Windows as your platform.")
    if build.flavour == APPLE:
        remarks.append('It reaches the GPU as the device "mps".')
    if build.flavour.startswith(AMD):
        remarks.append(f"ROCm does not take every AMD card: {CHANNELS['rocm cards']}")
    if build.cuda:
        driver = oldest_driver(build.cuda, build.platform == WINDOWS)
        remarks.append(f"For a GPU it needs NVIDIA's driver {driver} or later.")
    return remarks + ([f"Reported, and not measured: {build.source}"] if build.source else [])


def facts_of(stack: Stack) -> dict[str, str]:
    """For people, by heading. What is not known is left out."""
    build, every = stack.build, python_range(stack.pythons())
    platforms = (
        PLATFORM_NAMES[place]
        + (f" (Python {python_range(on)})" if python_range(on) != every else "")
        for place, on in stack.tables.wheels(stack.torch).items()
    )
    facts = {"Python": every, "Platforms": ", ".join(platforms), "NumPy": _numpy(stack)}
    facts |= {name: _companion(stack, name) for name in stack.tables.matrix.companions}
    if build and build.cuda:
        facts["CUDA"] = build.cuda + (f", cuDNN {build.cudnn}" if build.cudnn else "")
        facts["Driver"] = f"{oldest_driver(cuda_number(build.cuda))} or later (reported)"
        facts["GPU code"] = " ".join(build.architectures)
    others = ", ".join(f"cu{each}" for each in stack.flavours if each != stack.cuda)
    facts["Other builds"] = others and f"{others} (reported)"
    facts["torch.compile"] = "; ".join(
        f"{words} Python {', '.join(on)}"
        for words, works in (("ran on", True), ("refuses", False))
        if (on := [python for python, each in stack.compiles_on().items() if each is works])
    )
    if build:
        abi = "C++11" if build.cxx11_abi else "pre-C++11"
        facts["C++"] = f"C++{build.cxx_standard}, {abi} ABI"
    return {heading: text for heading, text in facts.items() if text}


def _numpy(stack: Stack) -> str:
    takes = {major: stack.takes_numpy(major) for major in (1, 2)}
    working = " and ".join(str(major) for major, works in takes.items() if works)
    return working + "".join(f", not {major}" for major, w in takes.items() if w is False)


def _companion(stack: Stack, name: str) -> str:
    tried = stack.tables.pairings(name, stack.torch)
    remarks = {True: "", False: " (declared, but fails)", None: " (declared, not run)"}
    versions = stack.tables.versions(name, stack.torch)
    return ", ".join(v + remarks[tried[v].works if v in tried else None] for v in versions)


def python_range(pythons: Sequence[str]) -> str:
    minors = [Version(each).minor for each in pythons]
    is_run = len(minors) > 1 and minors == list(range(minors[0], minors[-1] + 1))
    return f"{pythons[0]}{DASH}{pythons[-1]}" if is_run else ", ".join(pythons)
