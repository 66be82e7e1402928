"""PyTorch's index, and all that can go wrong in an install, in a cache of their own."""

import os
import shutil
import signal
import subprocess
import sys

import psutil
import pytest
from founding import differences, founding_project
from pytorch_index import OLDEST_WHEEL, made_wheel, publish, pytorch_index, real_oldest_wheel
from support import COMMAND, canitorch, is_alive, shown, snapshot, wait_for, write_case

SECRET = "s3cret-token"
MATRIX = """\
devices: [cpu]
pins:
  old: [numpy<2, pytest]
nightly: {python: "3.6", pins: old}
releases:
  - {torch: 0.4.1, python: "3.6", pins: old, source: pytorch}
  - {torch: 1.0.0, python: "3.6", pins: old}
  - {torch: 1.2.0, python: "3.6", pins: old}
"""
RUN = ["run", "--source=pytorch", "--no-report"]


@pytest.fixture(scope="module")
def index():
    with pytorch_index({OLDEST_WHEEL: real_oldest_wheel()}) as server:
        yield server


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cache")
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def project(project, index, cache, monkeypatch):
    (project / "matrix.yaml").write_text(MATRIX)
    write_case(project, "bug", "def test_a(): pass")
    monkeypatch.setenv("CANITORCH_CACHE", str(cache))
    monkeypatch.setenv("CANITORCH_PYTORCH_INDEX", index.address.replace("//", f"//me:{SECRET}@"))
    monkeypatch.setenv("DOCKER_HOST", f"unix://{cache}/no-engine")  # which `doctor` asks
    index.fault = None
    index.requests.clear()
    return project


def environments(cache):
    return list(cache.glob("entries/1.0.0-*"))


def start(project, *arguments):
    command = [*COMMAND, *RUN, "--torch=1.0.0", *arguments]
    return subprocess.Popen(
        command, cwd=project, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )


@pytest.mark.slow
def test_a_file_that_answers_403_is_not_in_this_source(project, index):
    done = canitorch(*RUN, "--torch=0.4.1", cwd=project, expect=3)
    assert "wheel not in this source: PyTorch's cpu index has no torch 0.4.1" in done.stderr
    assert "/whl/cpu/torch-0.4.1-cp36-cp36m-linux_x86_64.whl" in index.requests
    canitorch(*RUN, "--torch=<1", cwd=project, expect=0)


@pytest.mark.parametrize(
    ("release", "version", "folder"),
    [("1.2.0", "1.2.0+cpu", "/whl/cpu"), ("nightly", "9.0.0.dev20270101+cpu", "/whl/nightly/cpu")],
)
def test_later_wheels_are_found_by_the_index_pages(
    project, index, tmp_path, release, version, folder
):
    """The wheel is empty: it is found and installed, and then breaks only its own cell."""
    publish(index, folder, made_wheel(tmp_path, "torch", version, requires=["six"]))
    done = canitorch(*RUN, f"--torch={release}", cwd=project, expect=3)
    assert "environment broken: the first import of torch failed" in done.stderr
    assert all(each.startswith(f"{folder}/torch") for each in index.requests)  # and not six


def test_a_build_that_was_not_asked_for_gives_no_result(project, index, tmp_path):
    index.files.pop("/whl/cpu/torch/", None)
    publish(index, "/whl/cpu", made_wheel(tmp_path, "torch", "1.2.0", built_for="cu100"))
    before = snapshot(project)
    done = canitorch(*RUN, "--torch=1.2.0", cwd=project, expect=3)
    assert "1.2.0 for cpu was asked for, and the index gave 1.2.0, built for cu100" in done.stderr
    assert snapshot(project) == before


def test_doctor_tries_the_index_and_hides_its_password(project, index):
    def diagnosis():
        done = canitorch("doctor", "--source=pytorch", "--json", cwd=project)
        assert SECRET not in done.stdout
        return {each["topic"]: each["ok"] for each in done.json["findings"]}

    index.files["/whl/cpu/torch/"] = '<a href="/torch-1.2.0-py3-none-any.whl">t</a>'
    found = diagnosis()
    assert (found["platform"], found["package index"], found["PyTorch's index"]) == (True,) * 3
    del index.files["/whl/cpu/torch/"]
    assert not diagnosis()["PyTorch's index"]


@pytest.mark.parametrize("fault", ["drop", "stall"])
def test_a_download_that_fails_is_named_and_leaves_nothing(project, index, cache, fault):
    index.fault = fault
    impatient = {"UV_HTTP_TIMEOUT": 2, "UV_HTTP_RETRIES": 0}
    done = canitorch(*RUN, "--torch=1.0.0", "--verbose", cwd=project, env=impatient, expect=3)
    assert "environment broken" in done.stderr
    assert {"drop": "end of file", "stall": "network timeout"}[fault] in done.stderr
    assert ("torch 1.0.0: downloading torch 1.0.0: 0." in done.stderr) or fault == "drop"
    assert SECRET not in done.stderr + done.stdout
    assert not environments(cache)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_install_ends_with_its_command(project, index, cache, ending):
    index.fault = "stall"
    with start(project) as command:
        wait_for(lambda: OLDEST_WHEEL in index.requests)
        helpers = psutil.Process(command.pid).children(recursive=True)
        command.send_signal(ending)
        assert command.wait(30) == (130 if ending == signal.SIGINT else -ending)
    assert len(helpers) == 2  # the builder and uv
    wait_for(lambda: not any(is_alive(each) for each in helpers), seconds=10)
    assert not any((each / ".built").exists() for each in environments(cache))


@pytest.mark.slow
def test_two_runs_share_one_install_and_the_probe_runs_on_python_36(project, index, cache):
    founding_project(project)
    with start(project, "--case=[a-i]*") as first, start(project, "--case=[j-z]*") as second:
        outputs = [first.communicate(), second.communicate()]
    assert (first.returncode, second.returncode) == (0, 0), outputs
    assert len(environments(cache)) == 1
    results = shown(project)
    assert differences(results, ["1.0.0"]) == []
    assert results["test_a", "1.0.0-cpu"]["setup"] | {"pins": None} == {
        "source": "pytorch/cpu",
        "build": "1.0.0",
        "python": "3.6",
        "pins": None,
        "gpu_arch": None,
    }
    assert SECRET.encode() not in b"".join(snapshot(project).values())
    assert SECRET not in str(outputs)


def test_a_damaged_environment_is_named_and_built_again(project, cache):
    canitorch(*RUN, "--torch=1.0.0", cwd=project)
    before = snapshot(project)
    (environment,) = environments(cache)
    next(environment.glob("lib/*/site-packages/torch/lib/libc10.so")).unlink()
    done = canitorch(*RUN, "--torch=1.0.0", "--force", cwd=project)
    assert "libc10.so" in done.stderr
    assert "Building it again" in done.stderr
    assert snapshot(project) == before


def test_the_cache_is_listed_pruned_and_cleared(project, cache):
    def entries(*arguments):
        listing = canitorch("cache", *arguments, "--backend=local", "--json", cwd=project).json
        return {
            entry["name"].partition("-")[0]: entry["size"] for entry in listing["local"]["entries"]
        }

    canitorch(*RUN, "--torch=1.0.0", cwd=project)
    assert 0.3e9 < entries("list")["1.0.0"] < 1e9
    assert list(entries("prune", "--budget=450MB")) == ["python"]
    assert entries("clear") == {}
    assert not os.listdir(cache / "entries")
    assert not os.listdir(cache / "downloads")


def test_pips_index_is_the_default_source(project, index, tmp_path):
    (tmp_path / "pip.conf").write_text(f"[global]\nindex-url = {index.address}/mirror\n")
    unset = {"UV_DEFAULT_INDEX": "", "UV_INDEX_URL": "", "PIP_INDEX_URL": ""}
    variables = {**os.environ, "PIP_CONFIG_FILE": str(tmp_path / "pip.conf")}
    variables = {name: value for name, value in variables.items() if name not in unset}
    command = [sys.executable, "-m", "canitorch", "doctor"]
    subprocess.run(command, cwd=project, env=variables, check=True, capture_output=True)
    assert index.requests == ["/whl/mirror/pytest/"]
