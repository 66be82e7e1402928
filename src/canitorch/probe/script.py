"""The job that runs a user's script once, as `python FILE` would."""

import ast
import os
import re
import signal
import tempfile
from contextlib import suppress
from typing import Dict, Iterable, List, Optional, Tuple

from . import observing, written_files
from .confinement.policy import refused_read, withheld_variables
from .events import Json, emit
from .facts import version_labels
from .fresh import python_path, run_python, why_torch_does_not_load, writable_copy
from .isolation import Ending
from .messages import normalise
from .packages import versions_of_extras
from .removed_from_python import removal_behind
from .set_up_faults import set_up_fault
from .startup.canitorch_watch import NOTES
from .user_errors import (
    from_traceback,
    printed_by_threads_and_children,
    printed_on_purpose,
    raised_by,
    unwrapped,
)

IMPORTS_TORCH = False
STARTUP = os.path.join(os.path.dirname(os.path.abspath(__file__)), "startup")
KEPT_STDERR = 4000
LISTED_NOTES = ("logged", "sought", "unseen", "child", "variable")
ENDED_ON_PURPOSE = (-signal.SIGTERM, -signal.SIGKILL)
READS_STATUS = re.compile(
    r"exitcode|returncode|CalledProcessError|\b(?:if|assert)\b.*\b(?:system|call)\("
)
# How Python and the shells name a program that is not there.
NO_PROGRAM = re.compile(
    r"can't open file '(.+?)'"
    r"|sh: (?:\d+: |line \d+: )?(?:cannot open )?([^\s:]+): (?:not found|No such)"
)
# How NumPy and torch's own readers and writers name a path that is not there.
NOT_THERE = re.compile(
    r"([^\s'\"]+?)['\"]? (?:not found|does not exist|cannot be opened)"
    r"|(?:No such file(?: or directory)?|file path|non-existent directory):? ['\"]?([^\s'\"]+)"
)


def run(job: Json) -> None:
    with writable_copy(job["files"]) as root:
        emit(**Run(job, root).observe())


class Run:
    def __init__(self, job: Json, root: str) -> None:
        self.job, self.root = job, root
        self.folder = os.path.join(root, job["folder"])
        self.script = os.path.join(root, job["script"])
        name = os.path.relpath(self.script, self.folder)
        self.argv = ["./" + name if name.startswith("-") else name, *job["arguments"]]
        self._shared_files: Dict[str, Optional[bytes]] = {}

    def observe(self) -> Json:
        """The event to emit."""
        self._prepare()
        before = written_files.stamps_under(self.root)
        ending, notes = self.execute()
        written = written_files.changed_since(before, self.root)
        has_run = not (ending.no_verdict or ending.signal or ending.exit_code)
        files = self._compared(written) if has_run and not self.job.get("without_gpu") else []
        error = self._error(ending, notes, files)
        seen = self._raised(error) if error else self._without_exception(ending, notes)
        withheld = withheld_variables(notes.get("variable", ()))
        loading = notes.get("loading_torch") and not ending.no_verdict
        broken = why_torch_does_not_load() if loading else None
        reason = broken or ending.no_verdict or self._refused_read(ending, before)
        reason = reason or (self._set_up_fault(error) if error else None)
        if not reason and loading and ending.timed_out:
            reason = "the time limit passed while torch was loading: raise --timeout"
        if not reason and seen["outcome"] == "raised":
            reason = withheld
        if reason:
            return {"event": "unmeasured", "reason": reason, "broken": bool(broken)}
        return dict(
            seen,
            event="observed",
            stdout=self._relative(ending.stdout),
            stderr=self._relative(ending.stderr)[-KEPT_STDERR:],
            logged=self._relative("".join(notes.get("logged", ()))),
            warnings=observing.with_output({}, ending._replace(stdout=""))["warnings"],
            files=[dict(each, text=self._relative(each["text"])) for each in files],
            written=self._carried(written),
            sought=self._sought(notes, error, ending),
            shares=ending.shares,
            unseeded=notes.get("unseeded", False),
            packages=versions_of_extras(self.job.get("packages", ())),
            labels=version_labels("\n".join(self._lines)),
            remarks=list(filter(None, [withheld, error and removal_behind(error)])),
        )

    def _prepare(self) -> None:
        for folder in (self.job["folder"], *self.job.get("folders", ())):
            os.makedirs(os.path.join(self.root, folder), exist_ok=True)
        for program in self.job.get("programs", ()):
            os.chmod(os.path.join(self.root, program), 0o755)
        with open(self.script, encoding="utf-8") as file:
            self._lines = file.read().split("\n")

    def execute(self) -> Tuple[Ending, Json]:
        variables = {"PYTHONPATH": python_path(STARTUP), "CANITORCH_ROOT": self.root}
        variables.update({"CANITORCH_SHIFTS_CLOCK": "1"} if self.job.get("shifts_clock") else {})
        ending = run_python(
            self.argv, self.folder, variables, self.job["timeout"], with_shared_files=self.keep
        )
        return ending, self.read_notes()

    def keep(self, paths: Iterable[str]) -> None:
        named = {each: each for each in paths if _is_named_by_script(each)}
        self._shared_files = written_files.small_contents(named)

    def _compared(self, written: List[str]) -> List[Json]:
        """What lies in the root itself is the probe's."""
        paths = {
            os.path.relpath(e, self.folder): e for e in written if os.path.dirname(e) != self.root
        }
        temporary = tempfile.gettempdir()
        for path in (os.path.join(temporary, each) for each in os.listdir(temporary)):
            if _is_named_by_script(path):
                paths["$TMPDIR/" + os.path.basename(path)] = path
        return written_files.as_texts({**self._shared_files, **written_files.small_contents(paths)})

    def _carried(self, written: List[str]) -> Optional[Json]:
        limits = self.job.get("carry_limits")
        inside = [each for each in written if each.startswith(self.folder + "/")]
        return written_files.carried(inside, self.folder, *limits) if limits else None

    def _refused_read(self, ending: Ending, files: Iterable[str]) -> Optional[str]:
        if not ending.unread:
            return None
        sources = written_files.small_contents({e: e for e in files if e.endswith((".py", ".sh"))})
        code = b"".join(filter(None, sources.values())).decode(errors="replace")
        return refused_read(ending.unread, " ".join(self.argv), code + "\n".join(self._lines))

    def read_notes(self) -> Json:
        notes: Json = {kind: [] for kind in LISTED_NOTES}
        path = os.path.join(self.root, NOTES)
        with suppress(FileNotFoundError, SyntaxError), open(path) as file:  # a killed one is cut
            for kind, value in map(ast.literal_eval, file):
                if kind in LISTED_NOTES:
                    notes[kind].append(value)
                else:
                    notes[kind] = value
        return notes

    def _error(self, ending: Ending, notes: Json, files: List[Json]) -> Optional[Json]:
        if ending.exit_code and "error" in notes:
            return self._located(notes["error"])
        if ending.signal or ending.flooded:
            return None
        # Such an error is also why a script waits for ever, or exits with a status.
        unseen = [*printed_by_threads_and_children(ending.stderr), *notes.get("unseen", ())]
        of_child = from_traceback(ending.stderr) if self._failed_child(notes) else None
        unseen += [dict(of_child, place="a child process")] if of_child else []
        found = next((each for each in map(self._located, unseen) if self._counts(each)), None)
        if found or (notes.get("child") and self._reads_status()):
            return found
        return self._printed_error(
            [ending.stderr, ending.stdout, *(each["text"] for each in files)]
        )

    def _printed_error(self, outputs: List[str]) -> Optional[Json]:
        """One that came through the user's code. A library may log one that it has dealt with."""
        for error in (each for text in outputs for each in printed_on_purpose(text)):
            error = self._located(dict(error, place="a traceback that it printed"))
            own = [file for file, _ in error["frames"] if file.startswith(self.root + "/")]
            if any(map(os.path.isfile, own)):
                return error
        return None

    def _reads_status(self) -> bool:
        return any(map(READS_STATUS.search, self._lines))

    def _counts(self, error: Json) -> bool:
        """An old DataLoader's helpers may trip over each other as they shut down."""
        return bool(error["line"]) or all("/utils/data/" not in f for f, _ in error["frames"])

    def _failed_child(self, notes: Json) -> Optional[int]:
        """Its status, unless the script looks at that itself."""
        failed = [each for each in notes.get("child", ()) if each not in ENDED_ON_PURPOSE]
        return failed[0] if failed and not self._reads_status() else None

    def _located(self, error: Json) -> Json:
        """With absolute paths, and the last line of the script that it came through."""
        error = unwrapped(error)
        frames = [(self._absolute(file), line) for file, line in error["frames"]]
        line = next((line for file, line in reversed(frames) if file == self.script), None)
        return dict(
            error,
            given_path=error.get("filename"),
            filename=self._absolute(str(error.get("filename", "<none>"))),
            line=line,
            statement="".join(self._lines[line - 1 : line]).strip() if line else "",
            frames=frames,
        )

    def _set_up_fault(self, error: Json) -> Optional[str]:
        return set_up_fault(error, self.job["device"], self.root, [os.path.dirname(self.script)])

    def _raised(self, error: Json) -> Json:
        return {
            "outcome": "raised",
            "exception": error["exception"],
            "message": normalise(self._relative(error["message"])),
            "raised_by": raised_by(error, self.root),
            "line": error["line"],
            "statement": error["statement"],
            "place": error.get("place", ""),
        }

    def _without_exception(self, ending: Ending, notes: Json) -> Json:
        if ending.flooded:
            return observing.without_report(ending._replace(signal=None))
        if ending.exit_code != 0:
            return observing.without_report(ending)
        status = self._failed_child(notes)
        if status is None:
            return {"outcome": "passed"}
        killer = signal.Signals(-status).name if status < 0 else None
        child = observing.without_report(ending._replace(exit_code=status, signal=killer))
        last_words = normalise(self._relative(ending.stderr).strip().rpartition("\n")[2])
        if last_words and not killer:
            child["message"] += ": " + last_words
        return dict(child, place="a child process")

    def _sought(self, notes: Json, error: Optional[Json], ending: Ending) -> List[Tuple[str, str]]:
        """What it looked for, by kind and from the root. The host knows what the user has."""
        sought = list(notes.get("sought", ()))
        programs = ["".join(each) for each in NO_PROGRAM.findall(ending.stderr)]
        sought += [("file", os.path.join(self.folder, each)) for each in programs]
        if error:
            named = ["".join(each) for each in NOT_THERE.findall(error["message"][:2000])]
            paths = filter(None, [error["given_path"], *named])
            sought += [("needed", os.path.join(self.folder, each)) for each in paths]
        return [
            (kind, path.replace(self.root + "/", "", 1))
            for kind, path in sought
            if kind in ("folder", "pattern") or not os.path.exists(path)
        ]

    def _absolute(self, file: str) -> str:
        return file if file.startswith("<") else os.path.normpath(os.path.join(self.folder, file))

    def _relative(self, text: str) -> str:
        return (
            text.replace(self.folder + "/", "").replace(self.folder, ".").replace(self.root, "..")
        )


def _is_named_by_script(path: str) -> bool:
    """In a temporary folder. As opposed to what has a random name, or is a library's cache."""
    is_passing = re.search(
        r"/(?:tmp\w{8}|\.|torch[\w-]*/|torch_\d|sem\.)", path.replace(tempfile.gettempdir(), "")
    )
    return os.path.isfile(path) and not is_passing
