"""Options that several commands share, each declared once."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option


def releases(incomplete: str) -> list[str]:
    """For shell completion, also after a comma."""
    from canitorch.core.matrix.loading import load_matrix
    from canitorch.core.project import find_project

    matrix, listed = (
        load_matrix(find_project().matrix_file),
        incomplete[: incomplete.rfind(",") + 1],
    )
    words = [*matrix.profiles, "latest", "declared", "declared-min", "declared-max", *matrix.names]
    return [listed + each for each in words]


AsJson = Annotated[bool, Option("--json", help="Print one JSON document.")]
Verbose = Annotated[bool, Option("--verbose", help="Show the traceback of an error.")]
Results = Annotated[
    Path | None, Option("--results", metavar="DIR", help="Use only the results in this folder.")
]
Torch = Annotated[
    str | None,
    Option(
        "--torch",
        metavar="RELEASES",
        help="A list (1.3.1,2.1,latest), a range ('>=1.8,<2'), or quick, minors or all.",
        autocompletion=releases,
    ),
]
DeviceOption = Annotated[
    Literal["cpu", "cuda"] | None, Option("--device", help="Only this device.")
]
CasePatterns = Annotated[
    list[str] | None,
    Option(
        "--case", metavar="GLOB", help="Only the cases whose id or topic/id matches. Repeatable."
    ),
]
ShardOption = Annotated[
    str | None, Option("--shard", metavar="I/N", help="Split the work in N, and do part I.")
]
Budget = Annotated[
    str | None,
    Option("--budget", metavar="SIZE", help="The most disk to use. The default is 50GB."),
]
BaseImage = Annotated[
    str | None,
    Option(metavar="IMAGE", envvar="CANITORCH_BASE_IMAGE", help="The image that Docker builds on."),
]
ScriptArgument = Annotated[
    str | None,
    Argument(
        metavar="[FILE]",
        help="A script, notebook, Markdown report or paste. The default, -, is standard input.",
    ),
]
ScriptArguments = Annotated[
    list[str] | None, Argument(metavar="[-- ARGUMENT...]", help="Passed on to the code.")
]
CodeOption = Annotated[str | None, Option("-c", metavar="CODE", help="Run this instead of a file.")]
Pytest = Annotated[
    str | None, Option(metavar="PATH", help="Run a library's own tests instead of a script.")
]
InstallFrom = Annotated[
    str | None,
    Option(
        metavar="ADDRESS",
        help="Where the workflow gets canitorch. The default is where this one came from.",
    ),
]
TimeLimit = Annotated[
    float, Option(min=1, max=86400, metavar="SECONDS", help="Then take the smallest script so far.")
]
Markdown = Annotated[bool, Option("--markdown", help="Print it for a bug report.")]


@dataclass(frozen=True)
class CellOptions:
    """For every command that runs cells."""

    torch: Torch = None
    device: DeviceOption = None
    without_gpu: Annotated[
        bool,
        Option("--without-gpu", help="With --device cuda: find the errors that need no GPU."),
    ] = False
    backend: Annotated[Literal["local", "docker"], Option(help="This machine, or containers.")] = (
        "local"
    )
    python: Annotated[
        Path | None, Option(metavar="PATH", help="Use this Python, with the torch that it has.")
    ] = None
    source: Annotated[
        Literal["index", "pytorch"],
        Option(help="Take torch from your package index, or from PyTorch's own."),
    ] = "index"
    stock: Annotated[bool, Option("--stock", help="Install torch's GPU libraries too.")] = False
    jobs: Annotated[
        int | None,
        Option("--jobs", "-j", min=1, metavar="N", help="How many releases to run at once."),
    ] = None
    budget: Budget = None
    base_image: BaseImage = None
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None
    no_tls: Annotated[
        bool, Option("--no-tls", help="Allow a scheduler beyond loopback without TLS.")
    ] = False
    allow_write: Annotated[
        list[Path] | None,
        Option(metavar="PATH", help="Let the code change this file or folder. Repeatable."),
    ] = None
    env: Annotated[
        list[str] | None,
        Option(metavar="NAME[=VALUE]", help="Give the code this variable. Repeatable."),
    ] = None
    memory: Annotated[
        str | None, Option(metavar="SIZE", help="End code that holds more memory, such as 8GB.")
    ] = None
    unconfined: Annotated[
        bool,
        Option(
            "--unconfined", envvar="CANITORCH_UNCONFINED", help="Let the code reach all your files."
        ),
    ] = False


@dataclass(frozen=True)
class TrialOptions:
    packages: Annotated[
        list[str] | None,
        Option(
            "--with",
            metavar="PACKAGE",
            help="Also install this, such as torchvision or 'numpy<2'. Repeatable.",
        ),
    ] = None
    requirements: Annotated[
        list[Path] | None,
        Option("--with-requirements", metavar="FILE", help="Add the packages that it lists."),
    ] = None
    as_of: Annotated[
        str | None,
        Option(metavar="release|DATE", help="Take packages as they were at that time."),
    ] = None
    no_dependencies: Annotated[
        bool, Option("--no-dependencies", help="Install none of what a project or notebook lists.")
    ] = False
    warm: Annotated[
        bool,
        Option("--warm", envvar="CANITORCH_WARM", help="Keep torch loaded, for a faster next run."),
    ] = False
    python_version: Annotated[
        str | None, Option(metavar="X.Y", help="Use this Python instead of each release's own.")
    ] = None
    include: Annotated[
        list[Path] | None,
        Option(metavar="PATH", help="Copy this file or folder along with the code. Repeatable."),
    ] = None
    timeout: Annotated[
        float | None,
        Option(min=0.1, max=86400, metavar="SECONDS", help="For a script (60), or a test (600)."),
    ] = None
    tolerance: Annotated[
        float, Option(min=0, max=1, metavar="X", help="Floats within this share count as equal.")
    ] = 1e-5
