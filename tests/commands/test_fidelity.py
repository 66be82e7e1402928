"""Slimming and forking change no observation."""

import json
import shutil
import subprocess
import textwrap

import pytest
from founding import founding_project
from support import MIDDLE, NEW, OLD, ROOT, canitorch, environment_python, shown, write_case

from canitorch.cells.envs.builder.elf import clear_executable_stack
from canitorch.cells.envs.gpus import has_code_for
from canitorch.subjects.cases.reading import load_cases

pytestmark = pytest.mark.slow

OPTIMIZER = "torch.optim.SGD([torch.ones(1, requires_grad=True)], 1)"
LOADED = "print('_dynamo' in vars(torch), 'checkpoint' in vars(torch.utils))"
LAZY_IMPORTS = {
    "a_loads_it": f"{OPTIMIZER}\n{LOADED}",
    "b_never_loads_it": LOADED,
    "c_looks_before_loading_it": f"{LOADED}\n{OPTIMIZER}\n{LOADED}",
}


def as_check(project, name, code):
    body = "def test_it():\n" + textwrap.indent("import torch\n" + code, "    ")
    write_case(project, name, body, signatures=["Error", "killed"])


def observe(project, release, store, *options):
    selection = [f"--torch={release}", "--device=cpu", f"--results={store}", "--no-report"]
    canitorch("run", *selection, *options, cwd=project)
    (measured,) = json.loads((project / store / f"{release}-cpu.json").read_text())["measurements"]
    return {key: records[0]["observations"] for key, records in measured["checks"].items()}


def test_slim_and_stock_observe_the_same(project):
    quick = [e for e in load_cases(ROOT / "cases") if e.meta.timeout <= 30]
    for case in quick[:: len(quick) // 12]:
        shutil.copy(case.path, project / "cases")
    founding_project(project)
    assert observe(project, OLD, "slim") == observe(project, OLD, "stock", "--stock")
    stock = shown(project, "--results=stock")["test_lt_into_byte", f"{OLD}-cpu"]
    assert stock["provenance"]["variant"] == "stock"


def test_forks_see_lazy_imports_as_fresh_processes_do(project):
    for name, code in LAZY_IMPORTS.items():
        as_check(project, name, code)
    forked = [seen[0]["output"] for seen in observe(project, NEW, "store").values()]
    command = [
        environment_python(NEW),
        "-c",
        "import torch\n" + LAZY_IMPORTS["c_looks_before_loading_it"],
    ]
    before, after = subprocess.check_output(command, text=True).splitlines()
    assert before != after
    assert forked == [after, before, f"{before}\n{after}"]


def test_a_call_into_a_missing_gpu_library_is_no_crash(project):
    as_check(project, "cudnn", "torch._C._cudnn.getVersionInt()")
    done = canitorch("run", f"--torch={NEW}", "--device=cpu", "--no-report", cwd=project, expect=3)
    assert "which slim environments lack: use --stock" in done.stderr


def test_no_large_gpu_package_is_installed():
    (site_packages,) = environment_python(NEW).parents[1].glob("lib/*/site-packages")
    names = {each.name.partition("-")[0] for each in site_packages.glob("*.dist-info")}
    assert {name for name in names if name.startswith(("nvidia", "triton"))} == {
        "nvidia_cuda_cupti",
        "nvidia_cuda_runtime",
        "nvidia_nvtx",
    }


def test_an_executable_stack_is_cleared(tmp_path):
    (original,) = environment_python(OLD).parents[1].glob("lib/*/site-packages/torch/lib/libc10.so")
    content = original.read_bytes()
    header = (0x6474E551).to_bytes(4, "little")  # PT_GNU_STACK, then its flags
    library = tmp_path / "libc10.so"
    library.write_bytes(content.replace(header + b"\x06", header + b"\x07", 1))
    assert library.read_bytes() != content
    clear_executable_stack(library)
    assert library.read_bytes() == content


def test_gpu_decisions_fit_the_real_builds(matrix):
    for release in (MIDDLE, NEW):
        ask = "import torch; print(torch.version.cuda, torch._C._cuda_getArchFlags())"
        cuda, *flags = subprocess.check_output(
            [environment_python(release), "-c", ask], text=True
        ).split()
        built = [divmod(int(flag[3:]), 10) for flag in flags if flag.startswith("sm_")]
        declared = matrix.cell(release, "cuda").default_cuda
        assert declared == int(cuda.replace(".", ""))
        for major, minor in [
            (6, 1),
            (7, 0),
            (7, 5),
            (8, 0),
            (8, 6),
            (8, 9),
            (9, 0),
            (10, 0),
            (12, 0),
        ]:
            native = any(each[0] == major and each[1] <= minor for each in built)
            assert has_code_for(release, declared, f"{major}.{minor}") == native
