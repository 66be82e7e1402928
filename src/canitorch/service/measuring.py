"""Measures one shard afresh, in its own copy of the store."""

from pathlib import Path

from canitorch.census.reading import Census
from canitorch.errors import BadInput, ExitCode
from canitorch.files import MEGABYTE, read_text
from canitorch.matrix.loading import load_matrix
from canitorch.probe.gpu_reasons import OLD_DRIVER, UNSUPPORTED
from canitorch.results.encoding import parse_versioned
from canitorch.service.plan import PLAN_FORMAT, Plan, Shard
from canitorch.service.programs import Finished, canitorch
from canitorch.service.workspace import Workspace
from canitorch.validation import Strict

# No one GPU runs every release, so these are gaps and not failures.
LIMITS_OF_A_GPU = (UNSUPPORTED, OLD_DRIVER)


class Ending(Strict):
    """How a shard went."""

    failures: tuple[str, ...] = ()
    gaps: tuple[str, ...] = ()


def measure_shard(workspace: Workspace, plan: Plan, shard: Shard) -> Ending:
    _ending_file(workspace, shard).unlink(missing_ok=True)
    cells = [f"{torch}-{shard.device}" for torch in shard.releases]
    store = workspace.copy_store(shard_store(workspace, shard), cells)
    options = [*plan.options, f"--device={shard.device}", f"--source={shard.source}"]
    options.append(f"--results={store}")
    root = workspace.project.root

    releases = f"--torch={','.join(shard.releases)}"
    run = canitorch(root, "run", releases, "--force", "--no-report", *options)
    ending = ending_of(run)
    skipped = {each["cell"] for each in run.document.get("not_run", ()) if "check" not in each}
    measured = [torch for torch in shard.releases if f"{torch}-{shard.device}" not in skipped]
    if run.document and (missing := _without_census(workspace, shard, measured)):
        census = canitorch(root, "census", f"--torch={','.join(missing)}", *options)
        if census.code:
            failure = f"the census of {', '.join(missing)} ended with {census.code}"
            ending = Ending(failures=(*ending.failures, failure), gaps=ending.gaps)
    workspace.write(_ending_file(workspace, shard), ending.model_dump_json())
    return ending


def ending_of(run: Finished) -> Ending:
    """An unexpected failure of a check is news, and no failure of its shard."""
    if not run.document or run.code not in (
        ExitCode.DONE,
        ExitCode.FINDING,
        ExitCode.COULD_NOT_RUN,
    ):
        return Ending(failures=(f"`canitorch run` ended with {run.code}; its log says why",))
    gaps, failures = list[str](), list[str]()
    for each in run.document["not_run"]:
        where = " ".join(filter(None, [each["cell"], each.get("check")]))
        lines = gaps if each["reason"].startswith(LIMITS_OF_A_GPU) else failures
        lines.append(f"{where}: {each['reason']}")
    return Ending(failures=tuple(failures), gaps=tuple(gaps))


def read_ending(workspace: Workspace, shard: Shard) -> Ending:
    path = _ending_file(workspace, shard)
    if not path.is_file():
        return Ending(failures=("it did not finish",))
    try:
        return parse_versioned(read_text(path, 10 * MEGABYTE), path.name, Ending, PLAN_FORMAT)
    except BadInput as error:
        return Ending(failures=(error.cause,))


def shard_store(workspace: Workspace, shard: Shard) -> Path:
    return workspace.shards / shard.name / "results"


def _ending_file(workspace: Workspace, shard: Shard) -> Path:
    return workspace.shards / shard.name / "ending.json"


def _without_census(workspace: Workspace, shard: Shard, releases: list[str]) -> list[str]:
    """In any set-up: a census from one source is not taken again from another."""
    census = Census(load_matrix(workspace.project.matrix_file), [shard_store(workspace, shard)])
    taken = census.operator_releases(shard.device)
    return [torch for torch in releases if torch in census.known and torch not in taken]
