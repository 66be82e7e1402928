"""What a script shows beyond its exit status: its children, its logs, its clocks and its files."""

import subprocess
from pathlib import Path

import pytest
from support import MIDDLE, NEW, OLD, ROOT, canitorch, environment_python
from trials import outcome, tried, write

from canitorch.cells.backends.confinement import why_unavailable
from canitorch.probe.removed_from_python import REMOVED

pytestmark = pytest.mark.usefixtures("in_empty_folder")
FIELD = ROOT / "tests/data/field/try"
BOTH = f"{OLD},{MIDDLE}"
DIVIDED = "import torch, numpy, json, pickle, tempfile\nx = torch.tensor([5]) / 4\n"
SHELL_FILES = {
    "train.py": "import torch\ntorch.linalg",
    "run.sh": "#!/bin/sh\npython train.py\n",
    "quits.py": "raise SystemExit(3)",
}


@pytest.mark.parametrize(
    ("code", "status", "message"),
    [
        ("subprocess.run('python train.py', shell=True)", "error", "no attribute 'linalg'"),
        ("os.system('A=1 python -u train.py --lr 1')", "error", "no attribute 'linalg'"),
        ("os.system('python -m train | cat')", "error", "no attribute 'linalg'"),
        ("os.system('python train.py > log 2>&1; true')", "error", "no attribute 'linalg'"),
        ("subprocess.run(['./run.sh'])", "error", "no attribute 'linalg'"),
        ("subprocess.run(['bash', '-c', 'cd . && python quits.py'])", "error", "exit status 3"),
        ("os.system('python tr' + 'ain.py')", "not-run", "train.py, which was not copied"),
        ("os.system('sh ru' + 'n.sh')", "not-run", "run.sh, which was not copied"),
        ("os.system('python nowhere.py')", "error", "can't open file 'nowhere.py'"),
        ("assert os.system('python train.py')", "ok", ""),
        ("os.system('grep -q python train.py')", "ok", ""),
    ],
)
def test_a_child_that_a_shell_starts(code, status, message):
    write(SHELL_FILES)
    group = outcome(f"import os, subprocess\n{code}")
    assert (group["status"], message in (group["message"] or "")) == (status, True)


CATCHES = "import logging, traceback\n{}\ntry: 1 / 0\nexcept Exception: {}"
TEST = (
    "import io, unittest\nclass T(unittest.TestCase):\n  {}\n  def test_a(self): self.fail('no')\n"
)
QUIET = "unittest.main(exit=False, testRunner=unittest.TextTestRunner(io.StringIO()))"


@pytest.mark.parametrize(
    ("code", "status"),
    [
        (CATCHES.format("", "print(traceback.format_exc())"), "error"),
        (CATCHES.format("", "logging.exception('failed')"), "error"),
        (CATCHES.format("logging.basicConfig(filename='log')", "logging.exception('')"), "error"),
        (CATCHES.format("", "print('fell back')"), "ok"),
        ("class A:\n  def __del__(self): 1 / 0\nA()", "ok"),
        (TEST.format("") + QUIET, "wrong"),
        (TEST.format("@unittest.expectedFailure") + QUIET, "ok"),
        (
            "import pytest\ndef test_a(): assert 0\nif __name__ != 'it': pytest.main(['it.py'])",
            "wrong",
        ),
        ("'>>> 1\\n2'\nimport doctest\ndoctest.testmod()", "wrong"),
    ],
)
def test_a_failure_that_it_only_reports(code, status):
    assert outcome(code)["status"] == status


@pytest.mark.parametrize(
    ("name", "statuses"),
    [
        ("prints_traceback.py", ["error", "ok"]),
        ("unittest_no_exit.py", ["wrong", "ok"]),
        ("small_numbers.py", ["ok", "ok"]),
        ("word_time.py", ["ok", "ok"]),
        ("metrics_file.py", ["ok", "ok"]),
    ],
)
def test_a_field_script_is_not_alike_on_both(name, statuses):
    assert [each["status"] for each in tried(FIELD / name, BOTH)["groups"]] == statuses


def test_a_rounded_time_is_seen_to_vary_and_the_value_beside_it_is_not():
    code = """
        import torch, datetime, time
        started, day = time.perf_counter(), datetime.datetime.now()
        time.sleep(0.2 if hasattr(torch, "linalg") else 0)
        print("%.1f" % (time.perf_counter() - started), "%.1f" % (day.now() - day).total_seconds())
    """
    write({"it.py": code, "value.py": code + "    print('took', torch.tensor([5]) / 4, 's')"})
    assert [each["stdout"] for each in tried("it.py", BOTH)["groups"]] == ["<varies> <varies>"]
    assert [each["silent_change"] for each in tried("value.py", BOTH)["groups"]] == [False, True]


@pytest.mark.parametrize(
    ("code", "name", "old", "new"),
    [
        ("json.dump(x.tolist(), open('a.json', 'w'))", "a.json", "[1]", "[1.25]"),
        ("numpy.savetxt('a.csv', x, '%g')", "a.csv", "1", "1.25"),
        ("numpy.save('a', x)", "a.npy", "int64 (1,) [1]", "float32 (1,) [1.25000]"),
        ("numpy.savez('a', k=1, x=x.float())", "a.npz", "[1.000000]", "x float32 (1,) [1.25000]"),
        ("torch.save({'w': [x]}, 'a.pt')", "a.pt", "w.0 int64 (1,) [1]", "[1.25000]"),
        ("pickle.dump([x.item()], open('a', 'wb'))", "a", "0 1", "0 1.25"),
        ("if x.item() > 1: open('a', 'w')", "a", "(not written)", "(written)"),
        pytest.param(
            *("print(x.item(), file=open('/tmp/test-x4', 'w'))", "/tmp/test-x4", "1", "1.25"),
            marks=pytest.mark.skipif(bool(why_unavailable()), reason="only a guard sees it"),
        ),
        ("print(x.item(), file=open(tempfile.gettempdir() + '/a', 'w'))", "$TMPDIR/a", "1", "1.25"),
    ],
)
@pytest.mark.slow
def test_a_change_that_shows_only_in_a_file(code, name, old, new):
    write({"it.py": DIVIDED + code})
    found = tried("it.py", BOTH)
    before, after = found["groups"]
    assert (found["works_on"], after["silent_change"]) == (None, True)
    assert before["files"][name].endswith(old) and after["files"][name].endswith(new)


def test_files_that_differ_only_in_format_noise_or_chance_are_alike():
    code = """
        import torch, time
        noise = 1e-7 * hasattr(torch, "linalg")
        torch.save({"a": torch.tensor([1.0, noise]), "b": torch.randint(2, (999,))}, "model.pt")
        open("run-%s.txt" % time.time(), "w").write(torch.__version__)
        open("plot.png", "wb").write(b"\\x89PNG")
        open("large.txt", "w").write("x" * 2000000)
    """
    write({"it.py": code})
    found = tried("it.py", BOTH)
    assert (len(found["groups"]), found["not_compared"]) == (1, ["large.txt", "plot.png"])
    assert found["remarks"][-1].endswith("large.txt, plot.png.")


def test_versions_are_no_change_however_they_are_printed():
    code = f"""
        import torch, logging, sys
        print(torch.version.git_version, torch.version.git_version[:7], torch.version.cuda)
        logging.warning("need {OLD}, found %s on %s", torch.__version__.split("+")[0], sys.version)
    """
    write({"it.py": code})
    (group,) = tried("it.py", f"{OLD},{NEW}")["groups"]
    assert group["logged"].startswith(f"WARNING:root:need {OLD}, found {OLD} on 3.7")
    (group,) = tried(FIELD / "logs_version.py", f"{OLD},{NEW}")["groups"]
    assert (group["logged"], group["printed_on"]) == (f"WARNING:root:need 2.6, found {OLD}", OLD)


@pytest.mark.parametrize(
    ("code", "remark"),
    [
        ((FIELD / "removed_from_python.py").read_text(), "Python 3.12 removed assertEquals"),
        ("import imp", "Python 3.12 removed imp"),
        ("from collections import Mapping", "Python 3.10 removed collections.Mapping"),
        ("import time; time.clock()", "Python 3.8 removed time.clock"),
    ],
)
def test_what_python_removed_is_a_failure_that_says_so(code, remark):
    write({"it.py": code})
    found = tried("it.py", NEW)
    assert (found["groups"][0]["status"], remark in found["remarks"][0]) == ("error", True)


def test_the_table_of_removals_holds_on_real_pythons():
    code = """
import configparser, importlib, sys, threading, unittest, xml.etree.ElementTree as tree
owners = [unittest.TestCase, threading.Thread, tree.Element, configparser.ConfigParser]
def exists(module, _, name):
    try:
        found = [importlib.import_module(module)] if module else owners
    except ImportError:
        return False
    return not name or any(hasattr(each, name) for each in found)
print(*[each for each in sys.argv[1:] if exists(*each.partition("."))])
"""
    names = [name for minor, listed in REMOVED.items() if minor <= 12 for name in listed]
    old, new = (
        subprocess.check_output([environment_python(each), "-SWignore", "-c", code, *names]).split()
        for each in (OLD, NEW)
    )
    assert (len(old), new) == (len(names), [])


def explained(code, *options):
    Path("it.py").write_text(code)
    command = ["try", "it.py", "--torch", BOTH, "--explain", "--json", *options]
    found = canitorch(*command, cwd=".", env={"CANITORCH_WARM_IDLE": 1}).json
    return [each["line"] for each in found["explanations"]]


@pytest.mark.parametrize(
    ("code", "lines"),
    [
        ("a = torch.tensor([7]) / 2\nprint(hasattr(torch, 'linalg'))", []),
        ("a = torch.tensor([4]) / 2\nprint(hasattr(torch, 'linalg'))", []),
        ("a = torch.tensor([7]) / 2\nb = torch.tensor([5]) / 2\nprint(b)", [3]),
        ("a = torch.tensor([4]) / 2\nb = torch.tensor([6]) / 2\nprint(b)", [3]),
        (
            "a = torch.tensor([7]) / 2\nb = torch.tensor([5]) / 2\nprint(a.item() + b.item() > 5)",
            [2, 3],
        ),
    ],
)
@pytest.mark.slow
def test_explain_names_no_line_that_the_output_does_not_depend_on(code, lines):
    assert explained(f"import torch\n{code}") == lines


def test_explain_works_beside_warm_cells(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    assert explained("import torch\nprint(torch.tensor([7]) / 2)", "--warm") == [2]
