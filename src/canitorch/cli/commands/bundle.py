from pathlib import Path
from typing import Annotated

from typer import Option

from canitorch.cli.options import CasePatterns
from canitorch.errors import BadInput


def command(
    out: Annotated[Path, Option(metavar="FILE", help="The file to write.")] = Path(
        "canitorch-bundle.pyz"
    ),
    case: CasePatterns = None,
    census: Annotated[bool, Option("--census", help="Take the census there too.")] = False,
) -> None:
    """Pack the probe and the cases into one file, to run where nothing can be installed.

    `python FILE` there needs only torch and pytest. `merge` takes its result in.
    """
    import shlex
    import zipfile

    from canitorch.catalog.reading import load_cases, select_cases
    from canitorch.census.job import census_job
    from canitorch.cli.output import say
    from canitorch.files import write_atomically
    from canitorch.matrix.model import DEVICES
    from canitorch.project import find_project
    from canitorch.runner.bundling import bundle_of
    from canitorch.runner.cases import checks_job, runnable_checks
    from canitorch.text import counted

    if out.exists() and not (
        zipfile.is_zipfile(out) and "jobs.json" in zipfile.ZipFile(out).namelist()
    ):
        raise BadInput(f"{out} exists and is no bundle", "Name another file with --out.")
    cases = select_cases(load_cases(find_project().cases), case or [])
    jobs = [
        (device, checks_job([(*each, None) for each in runnable_checks(cases, device)]))
        for device in DEVICES
    ]
    jobs += [(device, census_job(device)) for device in DEVICES if census]
    write_atomically(out, bundle_of(jobs))
    say(f"Wrote {out}, with {counted(len(cases), 'case')}.")
    say(f"On the other machine, run: python {shlex.quote(out.name)}")
