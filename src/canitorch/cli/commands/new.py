from typing import Annotated

from typer import Argument, Option

from canitorch.cli.options import AsJson, CellOptions
from canitorch.cli.trial_options import TrialOptions
from canitorch.errors import CouldNotRun


def command(
    trial: TrialOptions,
    cells: CellOptions,
    name: Annotated[str, Argument(help="The case's id, like my-bug.")],
    file: Annotated[str, Option("--from", metavar="FILE", help="Anything that `try` can run.")],
    topic: Annotated[
        str | None, Option(metavar="NAME", help="The folder under cases/ to put it in.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Start a case file from a script and the failures that it gives.

    The script is run as by `try`. The local backend is no sandbox: use --backend docker for code
    from strangers.
    """
    from canitorch.catalog.reading import case_id
    from canitorch.cli.output import note, say, say_json
    from canitorch.cli.trial_cells import load_script, try_script
    from canitorch.cli.trial_summary import print_groups
    from canitorch.files import write_atomically
    from canitorch.matrix.loading import load_matrix
    from canitorch.project import find_project
    from canitorch.trial.documents import findings_document
    from canitorch.trial.draft import draft_case, draft_path
    from canitorch.trial.sources import require_syntax

    project = find_project()
    path = draft_path(project, name, topic)
    source, script = load_script(file, None, None, trial)
    require_syntax(source)
    findings, _ = try_script(source, script, cells, trial, load_matrix(project.matrix_file))
    if not findings.measured:
        raise CouldNotRun(
            f"no release ran it, so no case is written: {findings.groups[0].first.message}"
        )
    write_atomically(path, draft_case(name, source, findings).encode())
    if len(script.files) > 1 or trial.packages or trial.requirements:
        note("A case is one file with no extra packages: copy into it what the script imports.")
    if as_json:
        say_json(findings_document(findings) | {"case": case_id(path), "path": str(path)})
        return
    print_groups(findings)
    measure = "pytest" if project.is_shipped else f"canitorch run --case {case_id(path)}"
    say(f"Wrote {path}. Fill in each TODO, then: {measure}")
