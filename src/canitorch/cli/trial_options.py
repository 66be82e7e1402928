"""Options that `try`, `bisect` and `new` share."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

File = Annotated[
    str | None,
    Argument(
        metavar="[FILE]",
        help="A script, notebook, Markdown report or paste. The default, -, is standard input.",
    ),
]
Arguments = Annotated[
    list[str] | None, Argument(metavar="[-- ARGUMENT...]", help="Passed on to the code.")
]
Code = Annotated[str | None, Option("-c", metavar="CODE", help="Run this instead of a file.")]


@dataclass(frozen=True)
class TrialOptions:
    packages: Annotated[
        list[str] | None,
        Option("--with", metavar="PACKAGE", help="Add a package, or change a pin. Repeatable."),
    ] = None
    requirements: Annotated[
        list[Path] | None,
        Option("--with-requirements", metavar="FILE", help="Add the packages that it lists."),
    ] = None
    python_version: Annotated[
        str | None, Option(metavar="X.Y", help="Use this Python instead of each release's own.")
    ] = None
    include: Annotated[
        list[Path] | None,
        Option(metavar="PATH", help="Also copy this file or folder into each cell. Repeatable."),
    ] = None
    timeout: Annotated[
        float,
        Option(min=0.1, max=86400, metavar="SECONDS", help="For a script in a cell, or a test."),
    ] = 60
    tolerance: Annotated[
        float, Option(min=0, max=1, metavar="X", help="Relative float noise to ignore; 0 for none.")
    ] = 1e-5
