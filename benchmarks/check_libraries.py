"""Holds `canitorch check` against real runs of ten libraries from PyPI, on every release.

It exits with 1 if check rules out a release on which a library's import and basic use succeed,
or one that timm or torchvision declares and can be imported on.
"""

import json
import subprocess
import sys
import tempfile
from importlib.metadata import distributions
from pathlib import Path

from measuring import MATRIX
from packaging.requirements import Requirement
from uv import find_uv_bin

ROOT = Path(__file__).parents[1]
LIBRARIES = {
    "higher==0.2.1": """
import higher, torch
model = torch.nn.Linear(2, 1)
with higher.innerloop_ctx(model, torch.optim.SGD(model.parameters(), lr=0.1)) as (twin, optimizer):
    optimizer.step(twin(torch.ones(3, 2)).sum())
""",
    "efficientnet-pytorch==0.7.1": """
import torch
from efficientnet_pytorch import EfficientNet
model = EfficientNet.from_name("efficientnet-b0", image_size=32)
assert model(torch.ones(2, 3, 32, 32)).shape == (2, 1000)
""",
    "torchinfo==1.8.0": """
import torch
from torchinfo import summary
assert summary(torch.nn.Linear(2, 3), (1, 2), verbose=0).total_params == 9
""",
    "rotary-embedding-torch==0.8.6": """
import torch
from rotary_embedding_torch import RotaryEmbedding
rotary = RotaryEmbedding(dim=4)
assert rotary.rotate_queries_or_keys(torch.ones(1, 2, 3, 8)).shape == (1, 2, 3, 8)
""",
    "pytorch-tcn==1.2.3": """
import torch
from pytorch_tcn import TCN
model = TCN(2, [3, 3])
assert model(torch.ones(1, 2, 8)).shape == (1, 3, 8)
""",
    "torch-ema==0.3": """
import torch
from torch_ema import ExponentialMovingAverage
model = torch.nn.Linear(2, 1)
average = ExponentialMovingAverage(model.parameters(), decay=0.9)
average.update()
""",
    "pytorch-msssim==1.0.0": """
import torch
from pytorch_msssim import ssim
assert ssim(torch.ones(1, 1, 16, 16), torch.ones(1, 1, 16, 16), data_range=1) > 0.99
""",
    "pytorch-crf==0.7.2": """
import torch
from torchcrf import CRF
crf = CRF(3)
assert len(crf.decode(torch.ones(4, 2, 3))) == 2
""",
    "lion-pytorch==0.1.2": """
import torch
from lion_pytorch import Lion
model = torch.nn.Linear(2, 1)
optimizer = Lion(model.parameters())
model(torch.ones(1, 2)).sum().backward()
optimizer.step()
""",
    "entmax==1.1": """
import torch
from entmax import entmax15, sparsemax
x = torch.tensor([[1.0, 2.0, 0.5]])
assert sparsemax(x, dim=1).shape == entmax15(x, dim=1).shape
""",
}
# Too large to run everywhere. Each with a Python that has its wheel.
DECLARING = {
    "timm==0.6.13": "3.10",
    "timm==1.0.22": "3.10",
    "torchvision==0.8.2": "3.8",
    "torchvision==0.15.2": "3.10",
    "torchvision==0.24.1": "3.12",
}
SUPPORT = "einops==0.6.1"  # for rotary-embedding-torch; the last that runs on Python 3.7
# One import of torch for a release, and a process of its own for each library.
DRIVER = """
import os, sys, torch
for library, use in {libraries!r}.items():
    if os.fork() == 0:
        sys.path[:0] = [os.path.join({folder!r}, each) for each in (library, {support!r})]
        try:
            exec(use, {{}})
            os.write(1, (library + "\\n").encode())
        finally:
            os._exit(0)
    os.wait()
"""


def canitorch(*arguments: object) -> dict:
    command = [sys.executable, "-m", "canitorch", *map(str, arguments), "--json"]
    return json.loads(subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE).stdout)


def download(folder: Path) -> None:
    for pin in [*LIBRARIES, SUPPORT]:
        options = ["--quiet", "--no-deps", "--python", sys.executable, "--target", folder / pin]
        subprocess.run([find_uv_bin(), "pip", "install", *options, pin], check=True)


def working_releases(folder: Path) -> dict[str, set[str]]:
    driver = folder / "driver.py"
    driver.write_text(DRIVER.format(libraries=LIBRARIES, folder=str(folder), support=SUPPORT))
    groups = canitorch("try", driver, "--torch=>=1.0", "--timeout=600", *sys.argv[1:])["groups"]
    if broken := [group for group in groups if group["status"] not in ("ok", "warns")]:
        sys.exit(f"the driver itself failed: {broken}")
    return {
        pin: {torch for each in groups if pin in each["stdout"] for torch in each["releases"]}
        for pin in LIBRARIES
    }


def compare(folder: Path, pin: str, working: set[str]) -> int:
    """Prints a row, and returns the number of releases that are wrongly ruled out."""
    alone = canitorch("check", folder / pin)
    (folder / pin / "basic_use.py").write_text(LIBRARIES[pin])
    used = canitorch("check", folder / pin)
    (folder / pin / "basic_use.py").unlink()
    wrong = working & {*alone["ruled_out"], *used["ruled_out"]}
    columns = [working, alone["ruled_out"], used["ruled_out"], used["at_risk"], wrong]
    cells = [str(MATRIX.known.of(each)) or "none" for each in columns]
    print(f"| {pin} | {alone['lines']:,} | {' | '.join(cells)} |")
    return len(wrong)


def compare_with_declared(folder: Path, pin: str, python: str) -> int:
    options = ["--quiet", "--no-deps", "--python", sys.executable, "--python-version", python]
    subprocess.run([find_uv_bin(), "pip", "install", *options, "--target", folder, pin], check=True)
    (installed,) = distributions(path=[str(folder)])
    (torch,) = [each for each in map(Requirement, installed.requires) if each.name == "torch"]
    answer = canitorch("check", folder)
    ruled_out = answer["ruled_out"]
    print(f"| {pin} | {answer['lines']:,} | declares {torch} | {len(ruled_out)} ruled out |")
    if not (declared := ",".join(torch.specifier.filter(ruled_out))):
        return 0
    options = [f"--with={pin}", "--with=torchvision", f"--torch={declared}", *sys.argv[1:]]
    groups = canitorch("try", "-c", f"import {installed.name}", *options)["groups"]
    for each in groups:
        print(f"    declared, and {each['status']}: {each['releases']} {each['message']}")
    return sum(len(each["releases"]) for each in groups if each["status"] in ("ok", "warns"))


def main() -> int:
    with tempfile.TemporaryDirectory() as name:
        download(folder := Path(name))
        working = working_releases(folder)
        print("| Library | Lines | Works on | Ruled out | With its use | At risk | Wrongly |")
        wrong = [compare(folder, pin, working[pin]) for pin in LIBRARIES]
        wrong += [compare_with_declared(folder / pin, pin, on) for pin, on in DECLARING.items()]
        return int(any(wrong))


if __name__ == "__main__":
    sys.exit(main())
