"""The job that runs cases: one pytest session, and a forked child for each check.

The child imports the case file too, so that nothing a case does reaches another.
"""

import gc
import inspect
import os
import sys
import warnings
from typing import Any, List, Optional

import pytest
from _pytest.runner import runtestprotocol

from . import lazy_modules, observing
from .events import Json, emit
from .isolation import Report, run_isolated

IMPORTS_TORCH = True
REPEATS = 2
PUT_OFF = {"outcome": "put-off"}
UNNEEDED_PLUGINS = ["cacheprovider", "doctest", "faulthandler", "junitxml", "pastebin", "warnings"]


def run(job: Json) -> None:
    os.environ.update(PYTEST_DISABLE_PLUGIN_AUTOLOAD="1", PYTEST_ADDOPTS="", PYTEST_PLUGINS="")
    settings = os.path.join(job["files"], "pytest.ini")
    options = ["-c", settings, "--noconftest", "--capture=no", "--color=no", "--tb=no"]
    options += ["-vv"]  # or pytest shortens the values in a failed assertion
    options += ["-pno:" + plugin for plugin in UNNEEDED_PLUGINS]
    session = _Session(job)
    pytest.main(options, plugins=[session])
    if not session.finished:
        raise RuntimeError("pytest did not get through the checks")


class _Session:
    def __init__(self, job: Json) -> None:
        self.job = job
        self.finished = False

    def pytest_collection(self) -> bool:
        return True

    def pytest_runtestloop(self, session: Any) -> bool:
        if hasattr(gc, "freeze"):
            gc.freeze()  # a collection in the child would copy all of torch's pages
        put_off = [check for check in self.job["checks"] if not self._measure(session, check, True)]
        if len(put_off) > 1:
            try:
                lazy_modules.load_hidden()
            except Exception as error:  # each check then meets the same failure itself
                print("cannot load the lazy modules first:", error, file=sys.stderr)
        for check in put_off:
            self._measure(session, check, False)
        self.finished = True
        return True

    def _measure(self, session: Any, check: Json, may_put_off: bool) -> bool:
        def in_child(report: Report) -> None:
            def put_off() -> None:
                report(PUT_OFF)
                os._exit(0)

            if may_put_off:
                lazy_modules.before_slow_import(put_off)
            report(_Check(check, self.job).observe(session))

        observations: List[Json] = []
        while _needs_another_run(observations, check["believed"]):
            ending = run_isolated(in_child, check["timeout"])
            seen = ending.reports[0] if ending.reports else observing.without_report(ending)
            if seen == PUT_OFF:
                return False
            reason = ending.no_verdict or seen.get("no_verdict")
            if reason:
                emit("unmeasured", case=check["case"], check=check["name"], reason=reason)
                return True
            observations.append(observing.with_output(seen, ending))
        names = {"case": check["case"], "check": check["name"], "code": check["code"]}
        emit("observed", observations=observations, **names)
        return True


def _needs_another_run(observations: List[Json], believed: List[List[str]]) -> bool:
    if not observations:
        return True
    first = observations[0]
    if first["outcome"] in ("passed", "skipped"):
        return False
    if [first.get("exception"), first.get("message")] in believed:
        return False
    hangs = sum(each["outcome"] == "timed-out" for each in observations)
    return len(observations) <= REPEATS and hangs < 2


class _Check:
    """The pytest plugin of one child."""

    def __init__(self, check: Json, job: Json) -> None:
        self.check, self.device = check, job["device"]
        self.file = os.path.join(job["files"], check["file"])
        self.error: Optional[BaseException] = None
        self.skipped: Optional[str] = None

    def observe(self, session: Any) -> Json:
        manager = session.config.pluginmanager
        manager.register(self)
        terminal = manager.get_plugin("terminalreporter")
        terminal._tw._file = open(os.devnull, "w")  # noqa: SIM115
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            items = session.perform_collect([self.file])
            items = [item for item in items if item.name == self.check["name"]]
            for item in items:
                runtestprotocol(item, log=False)
        observation = self._outcome(bool(items))
        return dict(observation, warnings=observing.own_warnings(caught, self.file))

    def _outcome(self, collected: bool) -> Json:
        if isinstance(self.error, SyntaxError) and self.error.filename == self.file:
            return {"no_verdict": "syntax too new for Python {}.{}".format(*sys.version_info)}
        if self.error is not None:
            package = observing.missing_package(self.error, self.file)
            if package:
                return {"no_verdict": "needs the package " + package}
            return observing.raised(self.error, self.file)
        if self.skipped is not None:
            return {"outcome": "skipped", "message": observing.normalise(self.skipped)}
        return {"outcome": "passed"} if collected else {"no_verdict": "pytest did not collect it"}

    def pytest_pyfunc_call(self, pyfuncitem: Any) -> bool:
        function = pyfuncitem.obj
        parameters = inspect.signature(function).parameters
        arguments = {
            name: value for name, value in pyfuncitem.funcargs.items() if name in parameters
        }
        if "device" in parameters:
            arguments["device"] = self.device
        function(**arguments)
        if self.device == "cuda":
            sys.modules["torch"].cuda.synchronize()  # CUDA errors arrive late
        return True

    def pytest_runtest_makereport(self, call: Any) -> None:
        if call.excinfo and self.error is None:
            if isinstance(call.excinfo.value, pytest.skip.Exception):
                self.skipped = str(call.excinfo.value.msg)
            else:
                self.error = call.excinfo.value

    def pytest_collectreport(self, report: Any) -> None:
        if report.skipped:
            self.skipped = str(report.longrepr[2]).replace("Skipped: ", "", 1)

    def pytest_exception_interact(self, call: Any) -> None:
        if self.error is None:
            error = call.excinfo.value
            wrapped = type(error).__name__ == "CollectError" and error.__cause__
            self.error = wrapped or error
