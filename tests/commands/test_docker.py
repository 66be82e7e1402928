"""Real containers, on the engine that DOCKER_HOST names."""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
import zipfile

import docker
import psutil
import pytest
from founding import founding_project
from pytorch_index import made_wheel, publish, pytorch_index
from support import COMMAND, OLD, ROOT, canitorch, is_alive, shown, snapshot, wait_for, write_case

from canitorch.cells.backends.docker.base_image import DEFAULT_BASE_IMAGE, require_base
from canitorch.cells.backends.docker.build_command import build_command
from canitorch.cells.backends.docker.engine import ROLE_LABEL, is_podman, tar_of, unreachable
from canitorch.core.processes import Cancellation
from canitorch.core.project import cache_folder

needs_engine = pytest.mark.skipif("DOCKER_HOST" not in os.environ, reason="DOCKER_HOST is not set")
RUN = ["run", "--backend=docker", f"--torch={OLD}", "--device=cpu", "--no-report"]
SECRET = "s3cret-token"

CONFINED = """
import errno, os, socket

def test_no_network():
    assert os.listdir("/sys/class/net").count("eth0") == 0
    with pytest.raises(OSError):
        socket.create_connection(("127.0.0.1", {port}), timeout=2)

def test_nothing_is_written():
    for folder in ("/", "/opt/cell", "/job", "/job/files", "/etc"):
        with pytest.raises(OSError) as caught:
            open(folder + "/intruder", "w")
        assert caught.value.errno in (errno.EROFS, errno.EACCES)
    os.makedirs({host_folder!r}, exist_ok=True)
    open({host_folder!r} + "/intruder", "w").close()

def test_no_privilege():
    status = open("/proc/self/status").read()
    assert os.getuid() == 65534
    assert "CapBnd:\\t0000000000000000" in status and "NoNewPrivs:\\t1" in status

def test_data_loader_workers():
    batches = torch.utils.data.DataLoader([torch.ones(30_000_000)], num_workers=1)
    assert len(list(batches)) == 1
"""


@pytest.fixture(autouse=True)
def base_image(monkeypatch):
    if "BASE_IMAGE" in os.environ:
        monkeypatch.setenv("CANITORCH_BASE_IMAGE", os.environ["BASE_IMAGE"])


@pytest.fixture
def engine():
    client = docker.from_env(timeout=600)
    yield client
    assert not our_containers(client)


def our_containers(client):
    return client.api.containers(all=True, filters={"label": f"{ROLE_LABEL}=probe"})


def observations(store, target="cpu"):
    (measurement,) = json.loads((store / f"{OLD}-{target}.json").read_text())["measurements"]
    checks = measurement["checks"].items()
    return measurement["setup"], {key: records[0]["observations"] for key, records in checks}


@needs_engine
@pytest.mark.slow
def test_a_container_observes_what_the_local_backend_does(project, engine):
    founding_project(project)
    compiled = "cases/extensions/test_cpp14_flag.py"  # which starts c++
    (project / compiled).parent.mkdir()
    shutil.copy(ROOT / compiled, project / compiled)
    canitorch(*RUN, "--results=docker", cwd=project)
    canitorch(*RUN, "--backend=local", "--results=local", cwd=project)
    assert observations(project / "docker") == observations(project / "local")
    result = shown(project, "--results=docker")["test_lt_into_byte", f"{OLD}-cpu"]
    assert (result["status"], result["provenance"]["backend"]) == ("wrong", "docker")
    assert "cpp14-flag::test_cpp14" in observations(project / "docker")[1]


@needs_engine
def test_a_build_goes_on_without_a_compiler_that_it_cannot_get(engine):
    base = os.environ.get("BASE_IMAGE", DEFAULT_BASE_IMAGE)
    require_base(engine, base, Cancellation())
    step = 'mkdir /canitorch-builder && : >/canitorch-builder/settings && sh -c "$0"'
    command = ["sh", "-c", step, (ROOT / "images/install-compiler.sh").read_text()]
    assert b"has no c++" in engine.containers.run(base, command, network_mode="none", remove=True)


@needs_engine
def test_a_container_runs_cuda_s_host_code_as_the_local_backend_does(project, engine):
    without_gpu = [*RUN, "--device=cuda", "--without-gpu"]
    canitorch(*without_gpu, "--results=docker", cwd=founding_project(project))
    canitorch(*without_gpu, "--backend=local", "--results=local", cwd=project)
    both = [observations(project / each, "cuda-without-gpu") for each in ("docker", "local")]
    assert both[0] == both[1]
    result = shown(project, "--results=docker")["test_reciprocal", f"{OLD}-cuda"]
    assert "not implemented for 'Long'" in result["without_gpu"]["message"]


@needs_engine
def test_a_check_is_confined_and_a_new_case_builds_nothing(project, engine, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as on_host:
        body = CONFINED.format(port=on_host.getsockname()[1], host_folder=str(tmp_path))
        write_case(project, "confined", "import torch.utils.data\n" + body)
        canitorch(*RUN, cwd=project)
    assert not (tmp_path / "intruder").exists()
    write_case(project, "new", "def test_a(): pass")
    assert "To download" not in canitorch(*RUN, cwd=project).stderr
    statuses = [
        each["status"] for (_, cell), each in shown(project).items() if cell == f"{OLD}-cpu"
    ]
    assert statuses == ["ok"] * 5


@needs_engine
def test_a_hang_and_a_lack_of_memory(project, engine):
    write_case(project, "hang", "def test_a():\n    while True: pass", timeout=1)
    write_case(project, "memory", "def test_b(): torch.ones(500_000_000)")
    done = canitorch(*RUN, cwd=project, env={"CANITORCH_CONTAINER_MEMORY": "600m"}, expect=3)
    assert "memory::test_b: killed for lack of memory" in done.stderr
    results = shown(project)
    assert [results[name, f"{OLD}-cpu"]["status"] for name in ("test_a", "test_b")] == [
        "timeout",
        "not-run",
    ]
    done = canitorch(*RUN, cwd=project, env={"CANITORCH_CONTAINER_MEMORY": "16m"}, expect=3)
    assert "the container was killed for lack of memory, at 16m" in done.stderr


@needs_engine
def test_ctrl_c_leaves_no_container(project, engine):
    write_case(project, "hang", "def test_a(): __import__('time').sleep(600)", timeout=600)
    volumes = len(engine.volumes.list())
    with subprocess.Popen([*COMMAND, *RUN], cwd=project) as command:
        wait_for(lambda: any(each["State"] == "running" for each in our_containers(engine)))
        command.send_signal(signal.SIGINT)
        assert command.wait(60) == 130
    assert len(engine.volumes.list()) == volumes


@needs_engine
def test_try_with_an_extra_package(project, engine):
    script = "import six, torch; print(six.__version__, torch.__version__)"
    options = ["--backend=docker", f"--torch={OLD}", "--with=six==1.15.0", "--json"]
    (group,) = canitorch("try", "-c", script, *options, cwd=project).json["groups"]
    assert group["stdout"].strip() == f"1.15.0 {OLD}"


def all_that_the_engine_says(engine):
    images = [(image.attrs, image.history()) for image in engine.images.list(all=True)]
    return json.dumps([images, engine.df().get("BuildCache")])


def unused_layers(engine):
    return [
        record["Description"]
        for record in engine.df().get("BuildCache") or []
        if "/opt/cell" in record["Description"] and not record["Shared"]
    ]


@needs_engine
def test_a_token_in_an_index_s_path_is_used_and_kept_nowhere(project, engine, tmp_path):
    script = "import os, tiny.version; os.system('grep -rl %s /opt/extras /root /var /etc')"
    name = f"tiny=={time.time_ns()}"  # so that it is built anew
    with pytorch_index({}) as index:
        publish(index, f"/whl/{SECRET}", made_wheel(tmp_path, *name.split("==")))
        index.missing = 404
        variables = {"UV_INDEX": f"{index.address}/{SECRET}", "CANITORCH_BUILD_NETWORK": "host"}
        options = ["--backend=docker", f"--torch={OLD}", f"--with={name}", "--json"]
        before = {image.id for image in engine.images.list("canitorch/cell")}
        done = canitorch("try", "-c", script % SECRET, *options, cwd=project, env=variables)
    (group,) = done.json["groups"]
    assert (group["status"], group["stdout"]) == ("ok", "")
    assert SECRET not in all_that_the_engine_says(engine)

    for image in engine.images.list("canitorch/cell"):
        if image.id not in before and "-with-" in image.tags[0]:
            engine.images.remove(image.tags[0])
    assert unused_layers(engine) or is_podman(engine)
    canitorch("cache", "prune", "--backend=docker")
    assert not unused_layers(engine)


@needs_engine
def test_a_failed_build_gives_its_cause_and_leaves_nothing(project, engine):
    write_case(project, "bug", "def test_a(): pass")
    with pytorch_index({}) as index:
        mirror = f"{index.address}/{SECRET}".replace("//", f"//me:{SECRET}@")
        variables = {"CANITORCH_PYTORCH_INDEX": mirror, "CANITORCH_BUILD_NETWORK": "host"}
        missing = canitorch(*RUN, "--source=pytorch", cwd=project, env=variables, expect=3)
        index.missing = 500
        variables["UV_HTTP_RETRIES"] = 0
        broken = canitorch(*RUN, "--source=pytorch", cwd=project, env=variables, expect=3)
    assert f"/whl/{SECRET}/cpu/torch/" in index.requests
    assert f"wheel not in this source: PyTorch's cpu index has no torch {OLD}" in missing.stderr
    assert "environment broken: error: Failed to fetch" in broken.stderr
    assert SECRET not in missing.stderr + broken.stderr + all_that_the_engine_says(engine)
    assert not unused_layers(engine)


@needs_engine
def test_an_image_that_was_built_on_leaves_no_layer_in_the_cache(engine, tmp_path):
    def unused_bases():
        records = engine.df().get("BuildCache") or []
        return {e["ID"] for e in records if "from local" in e["Description"] and not e["Shared"]}

    if is_podman(engine):
        pytest.skip("Podman has no cache but its images")
    before, base = unused_bases(), os.environ.get("BASE_IMAGE", DEFAULT_BASE_IMAGE)
    require_base(engine, base, Cancellation())
    container = engine.containers.create(base, "true", network_mode="none")
    for name in ("first", "second"):  # a cell has two layers
        container.put_archive("/", tar_of({name: str(time.time_ns()).encode()}))
        container.commit("canitorch/cell", "test-base")
        container.remove()
        container = engine.containers.create("canitorch/cell:test-base", "true")
    container.remove()
    (tmp_path / "Dockerfile").write_text("FROM canitorch/cell:test-base\nRUN : /canitorch-builder/")
    command = build_command(engine)
    options = ["--network=none", "--tag=canitorch/cell:test-base-with-more", tmp_path]
    subprocess.run([*command.words, *options], env=command.variables, check=True)
    for name in ("test-base-with-more", "test-base"):
        engine.images.remove(f"canitorch/cell:{name}")
    assert unused_bases() - before
    canitorch("cache", "prune", "--backend=docker")
    assert not unused_bases() - before


@needs_engine
def test_ctrl_c_ends_a_build(project, engine, tmp_path):
    write_case(project, "bug", "def test_a(): pass")
    with pytorch_index({}) as index:
        publish(index, "/whl/cpu", made_wheel(tmp_path, "torch", f"{OLD}+cpu"))
        index.fault = "stall"
        wheel = next(each for each in index.files if each.endswith(".whl"))
        with zipfile.ZipFile(index.files[wheel], "a") as archive:  # longer than a stall sends
            archive.writestr("torch/padding", bytes(200_000))
        variables = {"CANITORCH_PYTORCH_INDEX": index.address, "CANITORCH_BUILD_NETWORK": "host"}
        command = [*COMMAND, *RUN, "--source=pytorch"]
        with subprocess.Popen(command, cwd=project, env=os.environ | variables) as run:
            wait_for(lambda: wheel in index.requests or run.poll() is not None)
            clients = psutil.Process(run.pid).children(recursive=True)
            run.send_signal(signal.SIGINT)
            assert run.wait(20) == 130
        assert clients
        wait_for(lambda: not any(map(is_alive, clients)), seconds=30)


@needs_engine
def test_without_a_program_that_builds(project, engine, tmp_path):
    write_case(project, "bug", "def test_a(): pass")
    done = canitorch(*RUN, "--stock", cwd=project, env={"PATH": tmp_path}, expect=3)
    assert "is not on PATH. Install" in done.stderr


@needs_engine
def test_a_missing_base_image(project, engine):
    write_case(project, "bug", "def test_a(): pass")
    with pytorch_index({}) as registry:
        base = f"127.0.0.1:{registry.server_port}/missing:1"
        done = canitorch(*RUN, f"--base-image={base}", cwd=project, expect=3)
    assert f"the base image {base} is missing" in done.stderr
    assert "--base-image" in done.stderr


@needs_engine
def test_the_cache_covers_our_images_and_only_ours(engine):
    def listed(*arguments):
        done = canitorch("cache", *arguments, "--backend=docker", "--json")
        return {entry["name"]: entry["size"] for entry in done.json["docker"]["entries"]}

    ours, theirs = "canitorch/cell:test-oldest", "somebody/built-on-ours:1"
    for tag in (ours, theirs):
        repository, name = tag.split(":")
        content, label = tar_of({"name": tag.encode()}), [f"LABEL {ROLE_LABEL}=cell"]
        engine.api.import_image_from_data(content, repository, name, changes=label)
    stamp = cache_folder() / "images/test-oldest"
    stamp.parent.mkdir(parents=True, exist_ok=True)
    stamp.touch()
    os.utime(stamp, (0, 0))
    try:
        before = listed()
        assert theirs not in before
        after = listed("prune", f"--budget={(sum(before.values()) - 1) / 1e6:.6f}MB")
        assert set(before) - set(after) == {ours}
    finally:
        engine.images.remove(theirs)


def test_no_engine(project, tmp_path):
    write_case(project, "bug", "def test_a(): pass")
    before = snapshot(project)
    done = canitorch(*RUN, cwd=project, env={"DOCKER_HOST": f"unix://{tmp_path}/none"}, expect=3)
    assert "no Docker engine answers" in done.stderr
    assert snapshot(project) == before


def test_no_permission():
    said = "Error while fetching server API version: PermissionError(13, 'Permission denied')"
    assert "Join the docker group" in str(unreachable(said, "the default socket"))


def test_a_clone_on_windows_has_the_same_bytes(tmp_path):
    as_on_windows = ["git", "-c", "core.autocrlf=true", "checkout-index", f"--prefix={tmp_path}/"]
    names = ["images/install-builder.sh", "images/Dockerfile", "noxw", "matrix.yaml"]
    subprocess.run([*as_on_windows, *names], cwd=ROOT, check=True)
    assert not [name for name in names if b"\r" in (tmp_path / name).read_bytes()]
