"""A small project with every kind of cell, for the tests of the site. Its results are invented."""

from dataclasses import replace

from stored import (
    KILLED,
    PASSED,
    SKIPPED,
    TIMED_OUT,
    WARNED,
    observing,
    raised,
    record_census,
    run_of,
)
from support import write_case

from canitorch.core.matrix.loading import load_matrix
from canitorch.core.project import Project
from canitorch.measuring.census import TABLES
from canitorch.site.site import render_site
from canitorch.store.census.model import METHOD
from canitorch.store.census.recording import parse_census
from canitorch.store.folder import open_store
from canitorch.store.records import Observation
from canitorch.subjects.cases.reading import read_case
from canitorch.subjects.operators.model import DTYPES

MATRIX = """
pins: {usual: [pytest]}
nightly: {python: "3.12", pins: usual}
releases:
  - {torch: 0.4.1, python: "3.6", pins: usual, source: pytorch, flavours: [90]}
  - {torch: 1.0.0, python: "3.7", pins: usual}
  - {torch: 1.1.0, python: "3.7", pins: usual}
  - {torch: 1.2.0, python: "3.7", pins: usual}
  - {torch: 1.10.0, python: "3.7", pins: usual}
  - {torch: 2.0.0, python: "3.10", pins: usual, cuda: 117}
"""
NIGHTLY = "2.1.0.dev20260101+cpu"
GPU = "Test GPU 9000"
MARKUP = (
    "</script></title>\"'><img src=x onerror=window.hit=1><script>window.hit=1</script>]]>&amp;"
)
HOSTILE = f"{MARKUP} {{{{7*7}}}} [a](javascript:b) | `c` \x1b[31m\x07\ufffe\u202e"
FORMULA = "=HYPERLINK(1)"
CHECKS = '''
def test_first(device="cpu"):
    """Call it plainly."""
    assert torch.ones(1).item() == 1


def test_second(device="cpu"):
    """Call it again."""


def test_workaround_cast(device="cpu"):
    """Cast it first."""
'''
WRONG = raised("assert 0 == 1", by="check")
REFUSED = raised("the output tensor must be a bool, but was Byte")
# What the three checks of the case `winding` did.
WINDING = {
    "1.0.0": (PASSED, SKIPPED, PASSED),
    "1.1.0": (REFUSED, PASSED, PASSED),
    "1.2.0": (raised("refused in other words"), PASSED, PASSED),
    "1.10.0": (WRONG, KILLED, WARNED),
    "2.0.0": (PASSED, PASSED, PASSED),
    NIGHTLY: (PASSED, PASSED, PASSED),
}


def empty_project(root):
    (root / "cases").mkdir(parents=True)
    (root / "matrix.yaml").write_text(MATRIX)
    return Project(root, root / "reports/results", (), root / "reports/site")


def sample_project(root):
    project = empty_project(root)
    matrix, store = load_matrix(project.matrix_file), open_store(project)
    winding, steady, hostile = _winding(root), _steady(root), _hostile(root)
    for torch, seen in WINDING.items():
        store.record(run_of(matrix, torch, observing(winding, *seen) | observing(steady, PASSED)))
    store.record(run_of(matrix, "1.0.0", observing(steady, REFUSED), source="pytorch/cpu", cpu="b"))
    store.record(run_of(matrix, "1.1.0", observing(hostile, PASSED)))
    for torch, seen in [("1.1.0", raised(HOSTILE)), ("1.2.0", PASSED), ("2.0.0", raised(HOSTILE))]:
        store.record(run_of(matrix, torch, observing(hostile, seen), day=2))
    formula = Observation(outcome="raised", exception=FORMULA, raised_by="torch")
    store.record(run_of(matrix, "1.0.0", observing(hostile, formula), cpu=HOSTILE))
    on_gpu = observing(winding, REFUSED, [REFUSED, PASSED], TIMED_OUT)
    store.record(_on_gpu(run_of(matrix, "2.0.0", on_gpu, device="cuda")))
    for torch in ("1.0.0", "1.10.0", "2.0.0"):
        run = run_of(matrix, torch, {})
        record_census(
            store, parse_census(TABLES, run.cell, run.setup, run.provenance, [_census(torch)])
        )
    return project


def rendered(project):
    return render_site(project, project.site).parent


def _winding(root):
    path = write_case(
        root,
        "winding",
        CHECKS,
        sources=["https://example.org/issues/1"],
        signatures=["must be a bool, but was Byte", "refused in other", "assert 0 == 1", "killed"],
        cautions={"test_workaround_cast": "It copies."},
        reported=[
            {"torch": ["0.4.1"], "device": "cuda", "status": "error", "message": "E: old"},
            {"torch": ["2.0.0"], "device": "cuda", "status": "ok"},
        ],
    )
    (root / "cases/masks").mkdir()
    return read_case(path.rename(root / "cases/masks" / path.name))


def _steady(root):
    return read_case(write_case(root, "stéady", "def test_it():\n    pass\n", signatures=["Byte"]))


def _hostile(root):
    metadata = {
        "sources": ['https://example.org/"><script>window.hit=1</script>'],
        "tags": [HOSTILE],
        "cautions": {"test_it": HOSTILE},
        "no_workaround": HOSTILE,
        "reported": [
            {"torch": ["0.4.1", HOSTILE], "device": "cpu", "status": "error", "message": HOSTILE}
        ],
    }
    path = root / "cases" / '"><img onerror=window.hit=1>' / "test_hostile.py"
    path.parent.mkdir()
    story = f"{HOSTILE}\n\n{HOSTILE}"
    check = f"def test_it():\n    {HOSTILE!r}\n    # {MARKUP}\n    pass\n"
    path.write_text(f"{story!r}\nCASE = {metadata!r}\n{check}")
    return read_case(path)


def _on_gpu(run):
    return replace(
        run,
        setup=run.setup.model_copy(update={"gpu_arch": "9.0"}),
        provenance=run.provenance.model_copy(update={"gpu": GPU}),
    )


def _census(torch):
    is_old = torch == "1.0.0"
    function = {"kind": "function", "listed": True}
    gelu = ["input"] if is_old else ["input", "approximate='none'"]
    names = {
        "torch": {"kind": "module"},
        "torch.gelu": function | {"signatures": [gelu]},
        "torch.rfft" if is_old else "torch.fft": function,
        "torch.eig": function | ({} if is_old else {"state": "deprecated", "message": HOSTILE}),
    }
    operators = {f"torch.gelu {dtype}": {"status": "fails", "message": HOSTILE} for dtype in DTYPES}
    for dtype in ["float32", *["float16"] * (torch == "2.0.0")]:
        backward = "works" if dtype == "float32" else "fails"
        operators[f"torch.gelu {dtype}"] = {"status": "works", "backward": backward}
    gelu, draw = (int(torch == each) for each in ("1.10.0", "2.0.0"))
    values = {
        "torch.gelu value torch.gelu(plain)": {"returns": f"float32() {gelu}"},
        "torch.rand seeded torch.rand(100)": {"returns": f"float32() {draw}"},
        "torch.rand seeded torch.rand('<img src=x onerror=window.hit=1>')": {
            "returns": f"int() {draw}"
        },
    }
    tables = {"names": names, "operators": operators, "values": values}
    return {"event": "census", "method": METHOD, **tables}
