"""Each shown "After" takes the place of its "Before", and the repro's own assertions then hold."""

import pytest
from settled import settled_project
from splicing import spliced
from support import MIDDLE, NEW, OLD, canitorch

from canitorch.core.project import Project
from canitorch.subjects.cases.loading import load_table
from canitorch.subjects.cases.reading import read_case
from canitorch.subjects.cases.verdicts import WORKING, Status

RELEASES = (OLD, MIDDLE, NEW)
# These are meant to end otherwise: as their caution says, or without the repro's expected error.
MEANT = {
    "batch-norm-single-value-last-batch-drop-last": "assert [2, 2] == [2, 2, 1]",
    "bce-weight-requires-grad-weight-detach-weight": "assert -0.25 == -0.42",
    "conv-stride-zero-zero-stride-name-arguments": "assert 'stride' in 'no error'",
    "integer-fmod-by-zero-zero-divisor-replace-zeros": "assert 'ZeroDivision' in 'tensor([1, 0])'",
    "optimizer-step-between-backwards-step-first-bare-weight-forward-again": "assert -0.75 == -1.0",
    "optimizer-step-between-backwards-step-first-forward-again": "assert -0.75 == -1.0",
    "pack-empty-batch-empty-batch-clamp-lengths": "assert 'empty' in 'no error'",
}


def outcome(table, case, check, torch):
    """Whether it works, or None if nothing is known. Without a GPU, that is to raise no error."""
    if check.device == "cuda":
        host = table.result(case, check, torch, "cuda").verdict.without_gpu
        return {"no-error": True, "raises": False}.get(host and host.outcome)
    status = table.result(case, check, torch, "cpu").verdict.status
    return None if status in (Status.ABSENT, Status.NOT_RUN) else status in WORKING


def planned(table, releases):
    """By cell, each fix in its repro: on a release that needs it, if one is at hand."""
    plan = {}
    for case in table.cases:
        for repro in case.repros:
            for fix in (each for each in case.workarounds if each.name in repro.workarounds):
                name = f"{case.id}-{repro.name[5:]}-{fix.name[16:]}".replace("_", "-")
                running = [t for t in releases if outcome(table, case, repro, t) is not None]
                usable = [t for t in running if outcome(table, case, fix, t)]
                needing = [t for t in usable if not outcome(table, case, repro, t)]
                on_cuda = "cuda" in (repro.device, fix.device)
                text = spliced(case, repro, fix)
                if on_cuda:
                    text = text.replace('device="cpu"', 'device="cuda"')
                torch = next(iter(needing or usable), NEW if on_cuda else None)
                plan.setdefault((torch, on_cuda), {})[name] = text
    return plan


def failures(files, torch, on_cuda, folder):
    canitorch("init", f"--torch={torch}", folder)
    (folder / "cases/test_integer_division.py").unlink()
    matrix = folder / "matrix.yaml"
    matrix.write_text(matrix.read_text().replace("devices: [cpu]", "devices: [cpu, cuda]"))
    for name, text in files.items():
        (folder / f"cases/test_{name.replace('-', '_')}.py").write_text(text)
    device = "--without-gpu" if on_cuda else "--device=cpu"
    canitorch("run", f"--torch={torch}", device, "--no-report", cwd=folder, expect=None)
    table = load_table(Project(folder, folder / "reports/results", (), folder / "reports/site"))
    found = {}
    for case in table.cases:
        verdict = table.result(case, case.checks[0], torch, "cuda" if on_cuda else "cpu").verdict
        works = outcome(table, case, case.checks[0], torch)
        if works is False or (works is None and not verdict.without_gpu):
            found[case.id] = (verdict.without_gpu or verdict).message
    assert len(table.cases) == len(files)
    return found


@pytest.fixture(scope="module")
def plan():
    return planned(load_table(settled_project()), RELEASES)


@pytest.mark.parametrize("torch", RELEASES)
@pytest.mark.parametrize("on_cuda", [False, True], ids=["cpu", "without a GPU"])
@pytest.mark.slow
def test_each_fix_mends_its_repro(plan, torch, on_cuda, tmp_path):
    files = plan.get((torch, on_cuda), {})
    assert files or on_cuda
    meant = {name: f"AssertionError: {MEANT[name]}" for name in files.keys() & MEANT.keys()}
    assert not files or failures(files, torch, on_cuda, tmp_path) == meant


def test_no_fix_is_left_out(plan):
    assert list(plan.get((None, False), ())) == []


def test_a_fix_that_drops_a_line_or_lacks_a_name_is_found(tmp_path):
    (tmp_path / "test_it.py").write_text('''"""Title"""
import torch
def test_it():
    mask = torch.zeros(2)  # show
    torch.ones(2, out=mask)  # show
    assert mask.tolist() == [1, 1]
def test_workaround_drops():
    mask = torch.zeros(2).float()  # show
def test_workaround_unknown():
    size = 2
    mask = torch.ones(size)  # show
def test_workaround_whole():
    mask = torch.ones(2)  # show
''')
    case = read_case(tmp_path / "test_it.py")
    files = {each.name[16:]: spliced(case, case.repros[0], each) for each in case.workarounds}
    assert failures(files, OLD, False, tmp_path / "project").keys() == {"drops", "unknown"}
