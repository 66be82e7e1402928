from support import MIDDLE, OLD, canitorch

LIBRARY = {
    "setup.py": "",
    "src/halves/__init__.py": "def half(x): return x / 2",
    "tests/test_a_dies.py": "import os; os.abort()",
    "tests/test_fft.py": "import torch.fft\ndef test_loaded(): pass",
    "tests/test_half.py": """
import unittest, pytest, torch
from halves import half

def test_fmod():
    with pytest.raises(RuntimeError):
        torch.tensor([1]).fmod(torch.tensor([0]))

def test_half():
    assert half(torch.tensor(1)).item() == 0.5, "<b>not</b> half"

def test_skipped():
    pytest.skip("later")

def test_gpu():
    torch.ones(1).cuda()

class Old(unittest.TestCase):
    def test_style(self):
        self.assertEqual(half(torch.tensor(1)).item(), 0)
""",
}


def write_library(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def test_a_suite_gives_a_table_and_a_page_and_survives_crashes(tmp_path):
    write_library(tmp_path, LIBRARY)
    arguments = ["--pytest", "tests", "--torch", f"{OLD},{MIDDLE}", "--json", "--html", "t.html"]
    found = canitorch("try", *arguments, cwd=tmp_path, expect=3).json
    table = {t["id"][6:]: [each["status"] for each in t["results"]] for t in found["tests"]}
    assert table == {
        "test_a_dies.py": ["crash", "crash"],
        "test_fft.py": ["error", "ok"],
        "test_fft.py::test_loaded": ["not-run", "ok"],
        "test_half.py::test_fmod": ["crash", "ok"],
        "test_half.py::test_half": ["wrong", "ok"],
        "test_half.py::test_skipped": ["absent", "absent"],
        "test_half.py::test_gpu": ["not-run", "not-run"],
        "test_half.py::Old::test_style": ["ok", "wrong"],
    }
    assert found["works_on"] is None
    assert "&lt;b&gt;not&lt;/b&gt; half" in (tmp_path / "t.html").read_text()


def test_a_conftest_that_fails_is_a_result_and_a_passing_release_is_pinned(tmp_path):
    files = {"tests/conftest.py": "import torch.fft", "tests/test_a.py": "def test_a(): pass"}
    write_library(tmp_path, files)
    arguments = ["--pytest", "tests", "--torch", f"{OLD},{MIDDLE}"]
    text = canitorch("try", *arguments, cwd=tmp_path, expect=1).stdout
    assert text.startswith(f"Works on 1 of 2 tried, and fails on {OLD}.\n\ntests/conftest.py\n")
    assert f"error   {OLD}  ModuleNotFoundError: No module named 'torch.fft'" in text
    assert text.endswith(f"Works on: torch=={MIDDLE}\n")


def test_a_suite_of_which_a_part_ran_says_so(tmp_path):
    tests = "def test_a(): pass\ndef test_b(): import a_package_that_nobody_has"
    write_library(tmp_path, {"test_a.py": tests})
    text = canitorch("try", "--pytest", ".", "--torch", OLD, cwd=tmp_path, expect=3).stdout
    assert text.startswith("Only some tests ran, so there is no verdict.")


def test_a_pytest_that_cannot_start_is_no_verdict(tmp_path):
    write_library(tmp_path, {"test_a.py": "def test_a(): pass"})
    arguments = ["--pytest", ".", "--torch", OLD, "--json", "--", "--no-such-option"]
    (group,) = canitorch("try", *arguments, cwd=tmp_path, expect=3).json["groups"]
    assert group["status"] == "not-run"
    assert "--no-such-option" in group["message"]
