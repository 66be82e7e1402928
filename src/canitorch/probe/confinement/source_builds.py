"""Confines the code of a package that uv builds from source.

uv starts Python for each step of a build. That Python calls this from its `sitecustomize`, runs
the same command again in a confined child, and ends as that does.
"""

import json
import os
import sys
import tempfile

from ..fresh import run_python
from ..isolation import become_supervisor
from .policy import policy

TIME_LIMIT = 3600
FROM_UV = (
    "PATH",
    "VIRTUAL_ENV",
    "PYTHONIOENCODING",
    "CC",
    "CXX",
    "FC",
    "F77",
    "F90",
    "RUSTC",
    "CARGO",
)


def main(folder: str) -> None:
    """Never returns. It leaves the reason for a refusal in `folder`."""
    status = 1
    try:
        status = _build(folder)
    except BaseException as error:  # site would print it, and carry on unconfined
        print("it could not be confined: {!r}".format(error), file=sys.stderr)
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)


def _build(folder: str) -> int:
    with open(os.path.join(folder, "job.json"), encoding="utf-8") as file:
        job = json.load(file)
    with open("/proc/self/cmdline", "rb") as command:
        arguments = list(map(os.fsdecode, command.read().split(b"\0")[1:-1]))
    from_uv = {name: os.environ[name] for name in FROM_UV if name in os.environ}
    os.environ.clear()
    os.environ.update(job["variables"], **from_uv)
    tempfile.tempdir = None
    source, builds = os.getcwd(), os.path.dirname(os.path.realpath(sys.prefix))
    policy.update(job["policy"])
    policy["own"] += (
        [source, builds] if os.path.basename(builds).startswith("builds-") else [source]
    )
    become_supervisor()
    ending = run_python(arguments, source, {}, TIME_LIMIT)
    sys.stdout.write(ending.stdout)
    sys.stderr.write(ending.stderr)
    if ending.no_verdict:
        with open(os.path.join(folder, "refusal"), "w", encoding="utf-8") as file:
            file.write(ending.no_verdict)
    return 1 if ending.no_verdict or ending.exit_code is None else ending.exit_code
