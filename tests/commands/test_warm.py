"""Warm cells, under a holder of the tests' own."""

import json
import os
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import psutil
import pytest
from support import (
    COMMAND,
    MIDDLE,
    NEW,
    OLD,
    canitorch,
    environment_python,
    given,
    is_alive,
    wait_for,
)
from trials import outcome, trial, tried, write

from canitorch.cells.backends.warm import channel
from canitorch.cells.backends.warm.client import ask_holder
from canitorch.core.errors import CouldNotRun
from canitorch.trial.inputs.user_code import read_source

pytestmark = pytest.mark.usefixtures("in_empty_folder", "own_holder")
needs_engine = pytest.mark.skipif("DOCKER_HOST" not in os.environ, reason="DOCKER_HOST is not set")
ADD = "import torch\nprint((torch.ones(1) + 1).tolist())\n"
# The first run starts a daemon and hangs. Any later one answers.
HANGS_ONCE = """
    import torch, os, time
    if not os.path.exists(os.environ["CANITORCH_MARK"]):
        if not os.fork():
            os.setsid()
            os.mkdir(os.environ["CANITORCH_MARK"])
        time.sleep(600)
    print("answered")
"""


@pytest.fixture(scope="module")
def own_holder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        folder = tmp_path_factory.mktemp("a long name for a socket" * 4)
        patch.setenv("XDG_RUNTIME_DIR", str(folder))
        yield
        ask_holder("stop")


@pytest.fixture(autouse=True)
def private_user_store(monkeypatch, own_holder):
    """The same for each test: a changed variable starts a cell again."""
    monkeypatch.setenv("XDG_DATA_HOME", os.environ["XDG_RUNTIME_DIR"])


def cells():
    return {each["torch"]: each for each in ask_holder("list")["cells"]}


def warm(code, torch=OLD, **options):
    write({"it.py": code})
    found = tried("it.py", torch, warm=True, **options)
    assert found["warm"] == torch.split(",")
    return found["groups"][0]


def family():
    holder = psutil.Process(ask_holder("list")["holder"])
    return [holder, *holder.children(recursive=True)]


INTERPRETER = """
    import sys, torch
    import atexit, gc, logging, os, signal, threading, time, warnings
    print(sorted(set(name.split(".")[0] for name in sys.modules if "canitorch" not in name)
                 - {"runpy", "pkgutil", "sitecustomize"}))
    print(sorted(globals()), os.path.relpath(__file__), os.path.isabs(__file__), sys.argv)
    print(os.path.relpath(sys.path[0]), sys.path[1:], sys.flags, repr(sys.stdin.read()))
    print(gc.isenabled(), torch.get_num_threads(), sorted(os.environ), len(warnings.filters))
    print([str(signal.getsignal(n))[:20] for n in (2, 13, 14, 15)], len(os.listdir("/dev/fd")))
    class Last:
        def __del__(self): print("collected")
    last = Last()
    atexit.register(print, "at exit")
    logging.warning("logged")
    warnings.warn("warned")
    print(list(torch.utils.data.DataLoader([1, 2], num_workers=1)))
    threading.Timer(0.1, print, ["thread"]).start()
"""
TRAINS = """
    import sys, torch
    print(hasattr(torch.utils, "checkpoint"), "torch._dynamo" in sys.modules)
    weight = torch.ones(1, requires_grad=True)
    if {}:
        optimizer = torch.optim.SGD([weight], lr=0.5)
        weight.sum().backward()
        optimizer.step()
    print(weight.item(), hasattr(torch.utils, "checkpoint"), "torch._dynamo" in sys.modules)
"""


@pytest.mark.parametrize(
    ("code", "torch"),
    [
        (INTERPRETER, OLD),
        (INTERPRETER, NEW),
        (TRAINS.format(True), NEW),
        (TRAINS.format(False), NEW),
        ("import torch\ntorch.ones(2).view(3)", OLD),
        ("import torch, sys\nsys.exit('why')", OLD),
        ("import torch\ntorch.tensor([1]).fmod(torch.tensor([0]))", OLD),
        ("import torch, threading\nthreading.Thread(target=torch.ones).start()", OLD),
        ("import torch\ndef test_a(): assert torch.ones(1) == 2", OLD),
    ],
    ids=["old", "new", "lazy", "after lazy", "error", "exit", "crash", "thread", "tests"],
)
@pytest.mark.slow
def test_warm_gives_what_fresh_gives(code, torch):
    forked, fresh = warm(code, torch), outcome(code, torch)
    del forked["stderr"], fresh["stderr"]  # a thread's traceback names other frames
    assert forked == fresh


def test_no_run_sees_the_state_of_another():
    code = """
        import torch, numpy, os, random, tempfile
        print(hasattr(torch, "mark"), "MARK" in os.environ, torch.get_default_dtype())
        print([os.path.exists(each) for each in ("left", tempfile.gettempdir() + "/left")])
        print(torch.rand(1).item(), numpy.random.rand(), random.random())
        torch.mark = os.environ["MARK"] = "1"
        torch.set_default_dtype(torch.float64)
        open("left", "w"), open(tempfile.gettempdir() + "/left", "w")
    """
    first, pid = warm(code)["stdout"].split("\n"), cells()[OLD]["pid"]
    second = warm(code)["stdout"].split("\n")
    assert first[:2] == second[:2] == ["False False torch.float32", "[False, False]"]
    assert set(first[2].split()).isdisjoint(second[2].split())
    assert cells()[OLD]["pid"] == pid


@pytest.mark.parametrize(
    ("files", "stdout"),
    [
        ({"it.py": "import os\nos.environ['MKL_NUM_THREADS'] = '1'\nimport torch"}, "1"),
        (
            {
                "it.py": "import mine, torch",
                "mine.py": "import os\nos.putenv('MKL_NUM_THREADS', '1')",
            },
            "1",
        ),
        ({"it.py": "import torch\ntorch.multiprocessing.get_context('spawn')"}, None),
        ({"it.py": "import torch, copy", "copy.py": "print('mine')\ncopy = deepcopy = id"}, None),
    ],
    ids=["variable", "in a module", "spawn", "a module's name"],
)
def test_what_a_fork_cannot_do_runs_fresh(files, stdout):
    write(files | {"it.py": files["it.py"] + "\nprint(torch.get_num_threads())"})
    found = tried("it.py", warm=True)
    assert found["warm"] == []
    assert stdout in (None, found["groups"][0]["stdout"])


def test_a_named_variable_of_the_shell_reaches_the_script(monkeypatch):
    for value in ("a", "b"):
        monkeypatch.setenv("MINE", value)
        assert warm("import torch, os\nprint(os.environ['MINE'])", env=["MINE"])["stdout"] == value


def test_bisect_uses_them_and_they_can_be_listed_and_stopped():
    write({"it.py": "import torch\nprint(torch.tensor([5]) / 4)"})
    findings, _ = trial(f"{OLD},{MIDDLE}", warm=True).bisect(read_source("it.py"), [], None, None)
    assert [(each.before.warm, each.after.warm) for each in findings.changes] == [(True, True)]
    processes = family()
    (stopped,) = canitorch("warm", "stop", "--torch", MIDDLE, "--json").json["cells"]
    assert (stopped["torch"], stopped["memory"] > 1e7) == (MIDDLE, True)
    assert OLD in canitorch("warm").stdout
    assert MIDDLE not in cells()
    ask_holder("stop")
    wait_for(lambda: not any(map(is_alive, processes)))


def test_idle_cells_leave_and_then_the_holder(monkeypatch):
    ask_holder("stop")
    monkeypatch.setenv("CANITORCH_WARM_IDLE", "1")
    warm(ADD)
    processes = family()
    wait_for(lambda: not any(map(is_alive, processes)))


def test_the_memory_budget_holds(monkeypatch):
    monkeypatch.setenv("CANITORCH_WARM_MEMORY", "100MB")
    write({"it.py": ADD})
    for _ in range(2):
        assert tried("it.py", f"{OLD},{MIDDLE}", warm=True)["groups"][0]["stdout"] == "[2.0]"
        assert len(cells()) == 1
    assert sum(each["memory"] for each in cells().values()) <= 100e6


def test_only_its_owner_reaches_the_holder():
    warm(ADD)
    folder = channel.private_folder()
    assert folder.stat().st_mode & 0o777 == 0o700
    folder.chmod(0o755)
    try:
        with pytest.raises(CouldNotRun, match="only you can open"):
            ask_holder("list")
    finally:
        folder.chmod(0o700)


@pytest.mark.skipif(os.getuid() != 0, reason="only root can become another user")
def test_another_user_gets_no_answer_even_from_an_open_folder():
    warm(ADD)
    folder = channel.private_folder()
    for path in (folder, folder / channel.SOCKET):
        path.chmod(0o777)
    code = """
        import os, socket
        os.setuid(65534)
        connection = socket.socket(socket.AF_UNIX)
        connection.connect("holder.sock")
        try:
            connection.sendall(b'{"action": "list", "releases": null}\\n')
            print(connection.recv(100))
        except ConnectionError:
            print(b"")
    """
    try:
        said = subprocess.check_output([sys.executable, "-c", textwrap.dedent(code)], cwd=folder)
    finally:
        folder.chmod(0o700)
    assert said == b"b''\n"


def test_an_evicted_environment_takes_its_cell_along(tmp_path, monkeypatch):
    """In a cache of its own, whose entries are links to the real ones' contents."""
    environment = environment_python(OLD).parents[1]
    for entry in (environment, (environment / "bin/python").resolve().parents[1]):
        copy = tmp_path / "cache/entries" / entry.name
        copy.mkdir(parents=True)
        (copy / ".built").write_text("1000")
        for each in set(entry.iterdir()) - {entry / ".built"}:
            (copy / each.name).symlink_to(each)
    monkeypatch.setenv("CANITORCH_CACHE", str(tmp_path / "cache"))
    warm(ADD)
    cell = psutil.Process(cells()[OLD]["pid"])
    removed = canitorch("cache", "clear", "--backend=local", "--json").json["local"]["removed"]
    assert environment.name in removed
    wait_for(lambda: not is_alive(cell))


@pytest.mark.parametrize("victim", ["script", "cell", "holder", "client"])
def test_a_kill_leaves_no_process_and_no_wrong_answer(victim, tmp_path):
    write({"it.py": HANGS_ONCE})
    command = [*COMMAND, "try", "it.py", "--warm", "--torch", OLD, "--json"]
    command += given("CANITORCH_MARK", tmp_path / "mark")
    with psutil.Popen(command, stdout=subprocess.PIPE) as client:
        wait_for((tmp_path / "mark").exists)
        cell = psutil.Process(cells()[OLD]["pid"])
        script, daemon = cell.children(recursive=True)
        {"script": script, "cell": cell, "holder": family()[0], "client": client}[victim].kill()
        printed = client.communicate()[0]
    wait_for(lambda: not is_alive(script) and not is_alive(daemon))
    if victim != "script":
        wait_for(lambda: not is_alive(cell))
    if victim != "client":
        (group,) = json.loads(printed)["groups"]
        assert (group["status"], group["stdout"]) == ("ok", "answered")


def test_watch_runs_on_each_save_and_says_what_changed():
    write({"it.py": "import torch, mine\nprint(mine.VALUE)", "mine.py": "VALUE = 1"})
    command = [*COMMAND, "try", "it.py", "--watch", "--torch", OLD, "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as watch:

        def since(files):
            write(files)
            return json.loads(watch.stdout.readline())["since_last_run"]

        try:
            assert since({}) is None
            output = {"releases": [OLD], "what": "output", "was": "1", "now": "22"}
            assert since({"mine.py": "VALUE = 22"}) == [output]
            write({"it.py": "def"})
            assert any(b"not valid Python" in line for line in watch.stderr)
            status = {"releases": [OLD], "what": "status", "was": "ok", "now": "error"}
            assert since({"it.py": "import torch\ntorch.nope"}) == [status]
        finally:
            watch.send_signal(signal.SIGINT)
        assert watch.wait() == 130


@needs_engine
def test_a_warm_container_keeps_nothing_and_ends_with_its_holder():
    import docker

    code = """
        import torch, os, socket
        paths = ["/tmp/left", "/dev/shm/left"]
        print(os.getuid(), [os.path.exists(each) for each in paths], socket.gethostname())
        [open(each, "w") for each in paths]
    """
    first, second = (warm(code, backend="docker")["stdout"] for _ in range(2))
    assert first == second
    assert first.startswith("65534 [False, False] ")
    name, engine = first.split()[-1], docker.from_env()
    assert engine.api.containers(filters={"id": name})
    family()[0].kill()
    wait_for(lambda: not engine.api.containers(all=True, filters={"id": name}))


@pytest.mark.parametrize(
    ("arguments", "variables", "cause"),
    [
        (["-c", "1", "--watch"], {}, "needs a file"),
        (["-c", "1", "--warm"], {"CANITORCH_WARM_MEMORY": "much"}, "is no size"),
        (["-c", "1", "--warm", "--scheduler", "tcp://127.0.0.1:1"], {}, "not on a cluster"),
    ],
)
def test_bad_input(arguments, variables, cause):
    assert cause in canitorch("try", *arguments, cwd=Path.cwd(), env=variables, expect=2).stderr
