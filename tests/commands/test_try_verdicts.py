"""Scripts that used to get a verdict which they had not earned."""

import socket
import uuid
from pathlib import Path

import pytest
from support import MIDDLE, OLD, ROOT, canitorch
from trials import outcome, trial, tried, write

from canitorch.trial.inputs.user_code import read_source

pytestmark = pytest.mark.usefixtures("in_empty_folder")
FIELD = ROOT / "tests/data/field/try"
BOTH = f"{OLD},{MIDDLE}"
NOTEBOOK = ("tensor([1])\n[2]\ntensor([1])", "tensor([1.2500])\n[2.25]\ntensor([1.2500])")


@pytest.mark.parametrize(
    ("name", "stream", "old", "new"),
    [
        ("timing_same_line.py", "stdout", "result [1] took ", "result [1.25] took "),
        ("rand_lines.py", "stdout", "\n[1]\nTRUNCATED", "\n[1.25]"),
        ("logging_change.py", "logged", "INFO:root:result [1]", "INFO:root:result [1.25]"),
        ("nb.ipynb", "stdout", *NOTEBOOK),
    ],
)
def test_a_changed_value_is_found(name, stream, old, new):
    found = tried(FIELD / name, BOTH)
    before, after = found["groups"]
    assert (old in before[stream], new in after[stream], after["silent_change"]) == (True,) * 3
    assert found["summary"] == f"Runs on both releases tried. Its output changes at {MIDDLE}."


@pytest.mark.parametrize(
    ("name", "status", "line", "place", "text"),
    [
        ("thread_fail.py", "error", 2, "a thread", "has no attribute 'nope'"),
        ("mp_fail.py", "error", 2, "a child process", "has no attribute 'linalg'"),
        ("pytest_style.py", "wrong", 3, None, "AssertionError"),
        ("worker_import.py", "not-run", None, None, "cv2: add --with opencv-python-headless"),
        ("newpy_str.py", "not-run", None, None, "--python-version"),
        ("md_out.md", "ok", None, None, "tensor([1.])"),
    ],
)
def test_a_field_script(name, status, line, place, text):
    (group,) = tried(FIELD / name)["groups"]
    assert (group["status"], group["line"], group["place"]) == (status, line, place)
    assert text in (group["message"] or group["stdout"])


def test_a_workers_error_is_its_own():
    before, after = tried(FIELD / "worker_errors.py", BOTH)["groups"]
    assert (before["status"], after["line"], after["place"]) == ("ok", 4, "a worker")
    assert after["message"].startswith("RuntimeError: !needs_dynamic_casting")


def test_different_errors_from_workers_are_different_errors():
    code = """
        import torch.utils.data
        def collate(_):
            raise RuntimeError("one" if hasattr(torch, "linalg") else "another")
        list(torch.utils.data.DataLoader([0], num_workers=1, collate_fn=collate))
    """
    write({"it.py": code})
    messages = [each["message"] for each in tried("it.py", BOTH)["groups"]]
    assert messages == ["RuntimeError: another", "RuntimeError: one"]


def test_a_coin_toss_says_that_it_rests_on_chance():
    found = tried(FIELD / "coin.py")
    assert "unseeded random numbers" in found["remarks"][-1]
    is_flaky = found["groups"][0]["status"] == "flaky"  # but for one time in 32
    assert found["works_on"] is None if is_flaky else "held in 6 runs" in found["remarks"][-1]


def test_a_draw_is_noticed_whatever_seed_torch_began_with():
    """Half of all seeds are too large for the manual_seed of old releases."""
    code = """
        import torch, canitorch_watch
        torch.default_generator.manual_seed(-1)
        canitorch_watch._Seen.seed = torch.initial_seed()
        print(canitorch_watch._drew_unseeded(), end=" ")
        torch.rand(1)
        print(canitorch_watch._drew_unseeded())
    """
    assert outcome(code)["stdout"] == "False True"


def test_seeded_numbers_are_not_doubted():
    write({"it.py": "import torch\ntorch.manual_seed(0)\nassert torch.rand(1).item() < 1"})
    assert tried("it.py")["remarks"] == []


@pytest.mark.parametrize("folder", ["/tmp", "/dev/shm"])
@pytest.mark.slow
def test_releases_that_share_a_path_do_not_meet(folder, request):
    path = Path(folder, f"test-{uuid.uuid4().hex}.pt")
    request.addfinalizer(lambda: path.unlink(missing_ok=True))  # which an unconfined run leaves
    code = (FIELD / "fixed_path.py").read_text().replace("/dev/shm/model.pt", str(path))
    code = code.replace("torch.ones(2)", "torch.tensor([5]) / 4").replace("sleep(3)", "sleep(0.3)")
    write({"it.py": code})
    assert [each["stdout"] for each in tried("it.py", BOTH)["groups"]] == ["[1]", "[1.25]"]


def test_releases_that_share_a_port_unseen_are_run_again_alone():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    code = f"""
        import socket, time
        listener = socket.socket()
        getattr(listener, "bind")(("127.0.0.1", {port}))
        time.sleep(0.5)
    """
    write({"it.py": code})
    assert [each["status"] for each in tried("it.py", BOTH)["groups"]] == ["ok"]


POOL = "import concurrent.futures as f\nwith f.ThreadPoolExecutor() as pool:\n    "
CHILD = "import multiprocessing as m, os\np = m.Process(target={})\np.start()\np.join()\n"
PYTHON = "import subprocess, sys\nsubprocess.run([sys.executable, '-c', '1 / 0'])"
UNITTEST = "import unittest\nclass T(unittest.TestCase):\n    def test_a(self): self.fail('no')"


@pytest.mark.parametrize(
    ("code", "status", "message"),
    [
        (POOL + "pool.submit(lambda: 1 / 0)", "error", "ZeroDivisionError"),
        (POOL + "print(pool.submit(lambda: 1 / 0).exception())", "ok", ""),
        (
            "import multiprocessing as m\np = m.Pool(1)\np.apply_async(int, 'x').wait()",
            "error",
            "'x'",
        ),
        (CHILD.format("os.abort"), "crash", "SIGABRT"),
        (CHILD.format("lambda: os._exit(3)"), "error", "exit status 3"),
        (CHILD.format("lambda: os._exit(3)") + "assert p.exitcode == 3", "ok", ""),
        ("import os\nif not os.fork(): 1 / 0\nos.wait()", "error", "ZeroDivisionError"),
        (PYTHON, "error", "ZeroDivisionError"),
        ("import traceback\ntry: 1 / 0\nexcept Exception: traceback.print_exc()", "error", "Zero"),
        (UNITTEST, "wrong", "AssertionError: no"),
        ("def test_a(tmp_path): assert tmp_path.is_dir()", "ok", ""),
        ("import pytest\ndef test_a(): pytest.skip()", "not-run", "none of its tests ran"),
        ("def test_a(model): assert model", "not-run", "the fixture model"),
        ("def main(): 1 / 0", "not-run", "only defines main"),
        ("import math\nmath.prod([2])", "not-run", "math.prod, which Python 3.7 lacks"),
        ("{} | {}", "not-run", "--python-version"),
        ("(1, 2).values", "error", "'tuple' object has no attribute"),
        ("import numpy\nnumpy.concat", "not-run", "this cell's NumPy lacks"),
        ("open('nowhere.txt')", "error", "FileNotFoundError"),
    ],
)
def test_what_failed_unseen_or_never_ran(code, status, message):
    group = outcome(code)
    assert group["status"] == status
    assert message in (group["message"] or "")


HOME = {"data/a.csv": "1", "data/b.csv": "2", "c.csv": "3", "out/": "", "../above/d.csv": "4"}


@pytest.mark.parametrize(
    ("code", "stdout"),
    [
        ("print(sorted(glob.glob('data/*.csv')))", "['data/a.csv', 'data/b.csv']"),
        ("print(*pathlib.Path().glob('*.csv'))", "c.csv"),
        ("for n in 'ab': print(open(f'./data/{n}.csv').read())", "1\n2"),
        ("print(open('out/model.pt', 'w').write('x'))", "1"),
        ("print(os.listdir('out'))", "[]"),
        ("os.makedirs('ou' + 't', exist_ok=True)", ""),
        ("print(glob.glob('none/*.csv'), os.path.exists('none'))", "[] False"),
    ],
)
def test_files_that_it_names_are_there(code, stdout):
    write(HOME)
    group = outcome(f"import glob, os, pathlib\n{code}")
    assert (group["status"], group["stdout"]) == ("ok", stdout)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("glob.glob('da' + 'ta/*')", "data/"),
        ("list(pathlib.Path().rglob('*.csv'))", "data/"),
        ("os.listdir()", "c.csv"),
        ("os.path.exists('c' + '.csv')", "c.csv"),
        ("pathlib.Path('c' + '.csv').is_file()", "c.csv"),
        ("glob.glob('../above/*.csv')", "outside the working directory"),
        ("import numpy; numpy.loadtxt('c' + '.csv')", "c.csv"),
        ("open('ou' + 't/x', 'w')", "the folder out"),
    ],
)
def test_files_that_stayed_behind_give_no_verdict(code, message):
    write(HOME)
    group = outcome(f"import glob, os, pathlib\n{code}")
    assert group["status"] == "not-run"
    assert message in group["message"]


def test_a_snippet_runs_as_pasted():
    code = "x = F.relu(nn.Identity()(torch.from_numpy(np.array([-1.0]))))\nprint(x.tolist())\nx.no"
    done = canitorch("try", "--torch", OLD, stdin=code, cwd=".", expect=1)
    assert "Supplied torch, nn, F, np" in done.stderr
    assert done.stdout.startswith(f"Fails on {OLD}, the only one tried.")
    assert "[0.0]\n        line 3: x.no\n" in done.stdout


def test_all_missing_modules_are_named_and_only_packages_are_suggested():
    setup = "setup(ext_modules=[CUDAExtension('chamfer', ['a.cu'])])"
    write({"helper.py": "import yaml", "lib/models.py": "", "ext/setup.py": setup})
    code = """
        import einops, helper, tomllib, models, chamfer, mystery
        try:
            import wandb
        except ImportError:
            pass
    """
    message = outcome(code)["message"]
    names, _, steps = message.partition(": ")
    assert set(names.replace(",", "").split()[3:]) == {
        *("einops", "yaml", "tomllib", "models", "chamfer", "mystery")
    }
    assert steps.startswith("add --with einops --with pyyaml; ")
    assert steps.count("--with ") == 2
    assert "models is your own (lib/models.py)" in steps
    assert "chamfer is your own extension" in steps
    assert "standard library lacks tomllib" in steps


def test_the_versions_of_extras_are_told():
    write({"it.py": "import six"})
    arguments = ["try", "it.py", "--torch", OLD, "--with", "six==1.15.0", "--with", "numpy"]
    text = canitorch(*arguments, cwd=".").stdout
    assert "With numpy 1.21.6.\nWith six 1.15.0.\n" in text


def test_requirements_as_of_the_release_with_one_that_is_only_source():
    write({"it.py": "import six, termcolor", "requirements.txt": "six\ntermcolor\n"})
    found = tried("it.py", requirements=[Path("requirements.txt")], as_of="release")
    assert found["packages"] == {OLD: {"six": "1.15.0", "termcolor": "1.1.0"}}


def test_an_exact_pin_and_a_constraint_hold_whatever_the_day():
    write(
        {
            "it.py": "import six",
            "all.txt": "-c limits.txt\nnumpy==1.21.6\nsix",
            "limits.txt": "six<1.14",
        }
    )
    found = tried("it.py", requirements=[Path("all.txt")], as_of="release")
    assert found["packages"] == {OLD: {"numpy": "1.21.6", "six": "1.13.0"}}


def test_a_dependency_that_is_only_source_does_not_hold_a_package_back():
    write({"it.py": "pass"})
    found = tried("it.py", packages=["tensorboard"], as_of="2020-03-25")
    assert found["packages"][OLD]["tensorboard"] == "2.2.0"


def test_nor_does_it_make_a_package_with_wheels_be_built():
    write({"it.py": "import cffi"})
    found = tried("it.py", packages=["cffi"], as_of="2019-12-07")
    assert found["packages"][OLD]["cffi"] == "1.13.2"


def test_a_python_that_has_the_wheel_is_named():
    assert "add --python-version 3.6" in outcome("pass", packages=["numpy==1.14.0"])["message"]


def test_a_link_to_a_hidden_file_is_not_copied(tmp_path):
    (tmp_path / ".key").write_text("secret")
    Path("data.txt").symlink_to(tmp_path / ".key")
    assert outcome("print(open('data.txt').read())")["status"] == "not-run"
    assert (
        outcome("print(open('data.txt').read())", include=[Path("data.txt")])["stdout"] == "secret"
    )


def test_a_requirement_that_needs_a_compiler_is_named():
    group = outcome("pass", packages=["lru-dict==1.1.6"])
    assert group["status"] == "not-run"
    assert "lru-dict==1.1.6 has no wheel" in group["message"]
    assert "connection" not in group["message"]


def test_bisect_writes_a_comment_with_its_command(tmp_path):
    write({"it.py": "print(hasattr(torch, 'linalg'))"})
    arguments = [Path("it.py").absolute(), "--torch", BOTH, "--markdown"]
    text = canitorch("bisect", *arguments, cwd=".").stdout
    assert text.startswith(f"**Changed value between {OLD} and {MIDDLE}**")
    assert f"| {MIDDLE} | ok | `True` |" in text
    assert f"```sh\ncanitorch bisect it.py --torch {BOTH}\n```" in text
    assert "```python\nprint(hasattr(torch, 'linalg'))\n```" in text
    assert str(tmp_path) not in text


def test_print_to_standard_error_is_compared_and_warnings_are_not():
    code = """
        import sys, warnings
        warnings.warn(sys.prefix)
        print(len(sys.argv), file=sys.stderr)
    """
    write({"it.py": code})
    findings, _ = trial(BOTH).run(read_source("it.py"), [])
    assert [group.shown["logged"] for group in findings.groups] == ["1"]
