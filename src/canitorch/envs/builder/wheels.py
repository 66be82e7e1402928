"""Where torch's wheel comes from, and which of its requirements a CPU cell needs."""

import os
import re
import sys
from importlib.metadata import Distribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from . import PYTORCH_INDEX, PYTORCH_INDEX_VARIABLE, BuildFailed, WheelMissing
from .installer import uv_install

GPU_PACKAGE = re.compile(r"nvidia-|cuda-|(pytorch-)?triton$")
# torch calls into these three while it loads, and they are small.
LOADED_GPU_PACKAGE = re.compile(r"nvidia-(cuda-runtime|cuda-cupti|nvtx)")
LOADED_TOOLKIT_EXTRAS = {"cudart", "cupti", "nvtx"}
NO_SUCH_WHEEL = re.compile(r"No solution found|\b40[34] (Forbidden|Not Found)")
LISTS_OTHER_VERSIONS = "there is no version of torch"
REFUSED_CREDENTIALS = re.compile(r"\b401 Unauthorized")


def install_torch(python: Path, version: str, release: str, flavour: str, cache: Path) -> None:
    """Install torch alone: the copies of other packages on PyTorch's index are out of date."""
    try:
        uv_install(python, ["--no-deps", "--no-build", *_request(version, release, flavour)], cache)
    except BuildFailed as failure:
        if NO_SUCH_WHEEL.search(str(failure)) and not REFUSED_CREDENTIALS.search(str(failure)):
            raise WheelMissing(str(failure)) from failure
        raise


def _request(python_version: str, release: str, flavour: str) -> list[str]:
    if not flavour:
        return [f"torch=={release}"]
    root = (os.environ.get(PYTORCH_INDEX_VARIABLE) or PYTORCH_INDEX).rstrip("/")
    if release == "nightly":
        return ["--index", f"{root}/nightly/{flavour}", "--prerelease", "allow", "torch"]
    if Version(release) >= Version("1.2"):
        return ["--index", f"{root}/{flavour}", f"torch=={release}"]
    # The index pages may not list the oldest files.
    tag = "cp" + python_version.replace(".", "")
    return [f"torch @ {root}/{flavour}/torch-{release}-{tag}-{tag}m-linux_x86_64.whl"]


def torch_requirements(site_packages: Path, slim: bool) -> list[str]:
    (torch,) = Distribution.discover(name="torch", path=[str(site_packages)])
    kept = []
    for requirement in map(Requirement, torch.requires or []):
        name = canonicalize_name(requirement.name)
        if "extra" in str(requirement.marker) or "+" in str(requirement.specifier):
            continue  # a nightly's triton is a local version that the default index lacks
        if slim and name == "cuda-toolkit":
            requirement.extras &= LOADED_TOOLKIT_EXTRAS
        elif slim and GPU_PACKAGE.match(name) and not LOADED_GPU_PACKAGE.match(name):
            continue
        kept.append(str(requirement))
    return kept


def index_problem(address: str | None, cache: Path) -> str | None:
    """Why the index, or else the user's default one, cannot serve wheels. Downloads none."""
    request = ["--default-index", address, "torch==0.0.1"] if address else ["pytest"]
    try:
        uv_install(Path(sys.executable), ["--dry-run", "--no-deps", "--reinstall", *request], cache)
    except BuildFailed as failure:
        # There is no such release. uv words that otherwise if the index has no torch at all.
        return None if address and LISTS_OTHER_VERSIONS in str(failure) else str(failure)
    return None
