"""Notes from inside a script what its exit status and its output do not show.

That is whether torch loaded, what failed unseen, what it logged, which files and variables it
looked for, and whether it drew unseeded numbers. This imports no module that a file beside the
script could be standing in for, and so patches each only once the script has imported it.
"""

import atexit
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Dict, List, Optional, Set, Tuple

NOTES = "notes"
KEPT_LOG = 64 * 1024
MOST_SOUGHT = 200
STANDARD_LIBRARY = os.path.dirname(os.__file__)
# What these write to standard error is not the script's own word.
NOT_THE_SCRIPT = {"torch", "numpy", "warnings", "traceback", "multiprocessing", "tqdm", __name__}
PATHLIB_GLOBBING = ("_scandir", "_select_from", "_iterate_directories")  # noted as patterns
READING_VARIABLES = {"os", "collections", "posixpath"}


class _Seen:
    root = ""  # of the user's files; empty until the script starts
    pid = 0
    seed: "Optional[int]" = None
    logged = 0
    reads_failures = False  # of futures: then the rest were left unread on purpose


_sought: "Set[Tuple[str, str]]" = set()
_children: "List[Tuple[Any, str]]" = []  # what has a returncode, and its command
_failed: "Dict[Any, BaseException]" = {}  # by the future that holds it


def install() -> None:
    sys.meta_path.insert(0, _Patcher())
    for name in set(_PATCHES).intersection(sys.modules):
        _PATCHES[name](sys.modules[name])
    sys.excepthook = _excepthook
    atexit.register(_at_exit)  # the first, so that it runs last
    sys.stderr.write = _Spy(sys.stderr.write, _writing)  # type: ignore[method-assign]
    for name, spy in (("stat", _stating), ("listdir", _listing), ("scandir", _listing)):
        original = getattr(os, name)
        setattr(os, name, _Spy(original, spy))
        for able in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
            if original in able:
                able.add(getattr(os, name))
    os.system = _watched_system(os.system)
    variables = _Variables(os.environb)
    vars(os.environ)["_data"] = vars(os.environb)["_data"] = variables


def begin(root: str) -> None:
    _Seen.root, _Seen.pid = root, os.getpid()
    if "torch" in sys.modules:
        _torch_loaded(sys.modules["torch"])


def note(kind: str, value: "Any") -> None:
    if _Seen.root:
        try:
            file = os.open(_Seen.root + "/" + NOTES, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
            os.write(file, (ascii((kind, value)) + "\n").encode())
            os.close(file)
        except OSError:  # such as a script that has used up its file descriptors
            pass


class _Spy:
    """Like the built-in that it stands for, it is not bound when a class holds it."""

    def __init__(self, original: "Any", before: "Callable[..., None]") -> None:
        self.__wrapped__, self._before = original, before
        self.__name__ = self.__qualname__ = original.__name__
        self.__module__ = "os"

    def __call__(self, *arguments: "Any", **options: "Any") -> "Any":
        if _Seen.root:
            self._before(*arguments[:1])
        return self.__wrapped__(*arguments, **options)

    def __reduce__(self) -> str:
        return str(self.__name__)


class _Variables(dict):  # type: ignore[type-arg]
    def __missing__(self, name: bytes) -> bytes:
        callers = _callers() if _Seen.root else None
        is_own = callers is not None and all(each in READING_VARIABLES for each, _ in callers)
        if is_own and ("variable", os.fsdecode(name)) not in _sought:
            _sought.add(("variable", os.fsdecode(name)))
            note("variable", os.fsdecode(name))
        raise KeyError(name)


def _before(owner: "Any", name: str, spy: "Callable[..., None]") -> None:
    original = getattr(owner, name)

    def watched(*arguments: "Any", **options: "Any") -> "Any":
        spy(*arguments)
        return original(*arguments, **options)

    watched.__name__ = name
    setattr(owner, name, watched)


def _callers() -> "Optional[List[Tuple[str, str]]]":
    """The package and the file of each frame between the watch and the user's code."""
    between: List[Tuple[str, str]] = []
    script = getattr(sys.modules.get("__main__"), "__dict__", None)  # its path may be relative
    frame: Any = sys._getframe(1)
    while frame and frame.f_globals is globals():
        frame = frame.f_back
    while frame:
        file = frame.f_code.co_filename
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        if file.startswith(_Seen.root + "/") or frame.f_globals is script:
            return between
        between.append((__name__ if frame.f_globals is globals() else package, file))
        frame = frame.f_back
    return None


def _writing(text: "Any" = None) -> None:
    if type(text) is str and _Seen.logged < KEPT_LOG:
        callers = _callers()
        if callers is not None and NOT_THE_SCRIPT.isdisjoint(name for name, _ in callers):
            _Seen.logged += len(text)
            note("logged", text[:KEPT_LOG])


def _seeking(kind: str, path: "Any", unless: "Tuple[str, ...]" = ()) -> None:
    """Only what the user's code asks for: libraries look around for settings of their own."""
    callers = _callers() if _Seen.root and len(_sought) < MOST_SOUGHT else None
    if callers is None or any(name in unless or not _is_standard(file) for name, file in callers):
        return
    try:
        found = (kind, os.path.join(os.getcwd(), os.fsdecode(path)))
    except (TypeError, OSError):
        return
    if found not in _sought:
        _sought.add(found)
        note("sought", found)


def _is_standard(file: str) -> bool:
    return file.startswith((STANDARD_LIBRARY, "<frozen")) and "-packages/" not in file


def _stating(path: "Any" = None) -> None:
    try:
        is_missing = not os.access(path, os.F_OK)
    except (TypeError, ValueError):
        return
    if is_missing:
        _seeking("file", path, unless=("linecache",))


def _listing(path: "Any" = ".") -> None:
    if sys._getframe(2).f_code.co_name not in PATHLIB_GLOBBING:
        _seeking("folder", path, unless=("glob", "importlib", "pkgutil", "shutil"))


def _described(error: BaseException) -> "Dict[str, Any]":
    frames, trace = [], error.__traceback__
    while trace:
        if trace.tb_frame.f_globals is not globals():
            frames.append((trace.tb_frame.f_code.co_filename, trace.tb_lineno))
        trace = trace.tb_next
    about = {name: getattr(error, name, None) for name in ("name", "path", "filename")}
    about = {name: value for name, value in about.items() if type(value) is str}
    return dict(about, exception=type(error).__name__, message=str(error)[:40000], frames=frames)


def _excepthook(kind: "Any", error: "Any", trace: "Any") -> None:
    sys.__excepthook__(kind, error, trace)
    if os.getpid() == _Seen.pid:
        note("error", _described(error))
    else:
        note("unseen", dict(_described(error), place="a child process"))


def _at_exit() -> None:
    if os.getpid() != _Seen.pid:
        return
    for error in () if _Seen.reads_failures else _failed.values():
        note("unseen", dict(_described(error), place="a task whose result nothing read"))
    for child, command in _children:
        if child.returncode:
            note("child", (child.returncode, command))
    try:
        note("unseeded", _drew_unseeded())
    except Exception:  # the script may have left torch in any state
        return


def _drew_unseeded() -> bool:
    if _Seen.seed is None:
        return False
    generator = sys.modules["torch"].default_generator
    if generator.initial_seed() != _Seen.seed:
        return False
    state = generator.get_state()
    generator.manual_seed(_Seen.seed - (_Seen.seed >> 63 << 64))  # old releases take it signed
    return not state.equal(generator.get_state())


def _torch_loaded(torch: "Any") -> None:
    note("loading_torch", False)
    _Seen.seed = torch.default_generator.initial_seed()


def _watch_glob(glob: "Any") -> None:
    _before(glob, "iglob", lambda pattern=None, *_: _seeking("pattern", pattern))


def _watch_pathlib(pathlib: "Any") -> None:
    def globbing(folder: "Any", pattern: "Any" = "*", depth: str = "") -> None:
        _seeking("pattern", os.path.join(str(folder), depth, str(pattern)))

    _before(pathlib.Path, "glob", globbing)
    _before(pathlib.Path, "rglob", lambda folder, pattern="*": globbing(folder, pattern, "**"))


def _watch_processes(popen_fork: "Any") -> None:
    def starting(child: "Any", *_: "Any") -> None:
        # Pools and DataLoaders answer for their own workers.
        callers = _callers()
        if callers is not None and not any(
            name != "multiprocessing" or file.endswith("pool.py") for name, file in callers
        ):
            _children.append((child, "python"))

    _before(popen_fork.Popen, "__init__", starting)


def _watch_subprocesses(subprocess: "Any") -> None:
    def started(child: "Any", command: "Any", *_: "Any") -> None:
        if _is_started_by_script():
            is_split = isinstance(command, (list, tuple))
            _children.append((child, " ".join(map(str, command)) if is_split else str(command)))

    _before(subprocess.Popen, "_execute_child", started)


def _watched_system(system: "Any") -> "Any":
    def watched(command: "Any") -> "Any":
        status = system(command)
        if status and _is_started_by_script():
            note("child", (-(status & 0x7F) or status >> 8, str(command)))
        return status

    return watched


def _is_started_by_script() -> bool:
    callers = _callers() if _Seen.root else None
    return callers is not None and all(name in ("subprocess", "os") for name, _ in callers)


def _failed_test(error: "Optional[BaseException]") -> None:
    """Its runner may be told not to exit, or have its answer dropped."""
    if error:
        note("unseen", dict(_described(error), place="a test"))


def _watch_unittest(result: "Any") -> None:
    def failed(*arguments: "Any") -> None:
        _failed_test(arguments[-1] and arguments[-1][1])

    for name in ("addError", "addFailure", "addSubTest"):
        _before(result.TestResult, name, failed)


def _watch_pytest(runner: "Any") -> None:
    def reported(call: "Any", report: "Any") -> None:
        _failed_test(call.excinfo.value if report.failed and call.excinfo else None)

    _before(runner, "check_interactive_exception", reported)


def _watch_doctest(doctest: "Any") -> None:
    def failed(*arguments: "Any") -> None:
        _failed_test(AssertionError("the example fails: " + arguments[3].source.strip()))

    _before(doctest.DocTestRunner, "report_failure", failed)
    _before(doctest.DocTestRunner, "report_unexpected_exception", failed)


def _counts_as_read(owner: "Any", name: str) -> None:
    """A result may be asked for before it is there."""
    original = getattr(owner, name)

    def reading(future: "Any", *arguments: "Any", **options: "Any") -> "Any":
        try:
            return original(future, *arguments, **options)
        finally:
            _Seen.reads_failures |= future in _failed

    setattr(owner, name, reading)


def _watch_futures(futures: "Any") -> None:
    _before(futures.Future, "set_exception", _failed.__setitem__)
    _counts_as_read(futures.Future, "result")
    _counts_as_read(futures.Future, "exception")


def _watch_pools(pool: "Any") -> None:
    def finishing(task: "Any", _: int, result: "Tuple[bool, Any]") -> None:
        if not result[0] and not task._error_callback:
            _failed[task] = result[1]

    for kind in (pool.ApplyResult, pool.MapResult):
        _before(kind, "_set", finishing)
    _counts_as_read(pool.ApplyResult, "get")
    _counts_as_read(pool.ApplyResult, "successful")


_PATCHES: "Dict[str, Callable[[Any], None]]" = {
    "torch": _torch_loaded,
    "glob": _watch_glob,
    "pathlib": _watch_pathlib,
    "subprocess": _watch_subprocesses,
    "unittest.result": _watch_unittest,
    "_pytest.runner": _watch_pytest,
    "doctest": _watch_doctest,
    "multiprocessing.popen_fork": _watch_processes,
    "multiprocessing.pool": _watch_pools,
    "concurrent.futures._base": _watch_futures,
}


class _Patcher:
    def find_spec(self, name: str, *arguments: "Any") -> "Any":
        if name not in _PATCHES:
            return None
        others = [each for each in sys.meta_path if each is not self and hasattr(each, "find_spec")]
        spec = next(filter(None, (each.find_spec(name, *arguments) for each in others)), None)
        if spec and spec.loader:
            self._patch_once_loaded(name, spec.loader)
        return spec

    def _patch_once_loaded(self, name: str, loader: "Any") -> None:
        execute = loader.exec_module

        def exec_module(module: "Any") -> None:
            loader.exec_module = execute
            if name == "torch":
                note("loading_torch", True)
            execute(module)
            try:
                _PATCHES[name](module)
            except AttributeError:  # a module of the user's that has the same name
                return

        loader.exec_module = exec_module
