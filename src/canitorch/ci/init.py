"""The files that start a team's own matrix or a library's workflow, and where CI gets canitorch."""

import json
import os
import re
from collections.abc import Sequence
from importlib.metadata import Distribution
from pathlib import Path
from string import Template
from urllib.parse import urlsplit

from packaging.requirements import InvalidRequirement, Requirement

from canitorch.ci.matrix_edit import release_entry
from canitorch.core.errors import BadInput
from canitorch.core.files import write_atomically
from canitorch.core.matrix.model import Matrix
from canitorch.core.project import MATRIX_FILE

TEMPLATES = Path(__file__).parent / "template"
MAKE_IT_REACHABLE = (
    "Before you push, write there an address from which CI can install canitorch, such as "
    "git+https://example.org/you/canitorch. --install-from does that for a new file."
)
REQUIREMENTS = "requirements-canitorch.txt"
COPIED = {
    "cases/test_integer_division.py": "case.txt",
    "noxfile.py": "noxfile.txt",
    ".github/workflows/canitorch.yml": "workflow.yml",
    ".gitignore": "gitignore.txt",
}
NAME = "canitorch"
ASIDE = re.compile(r"test(s|ing)?|docs?|examples?|benchmarks?|scripts|tools")


def project_files(known: Matrix, releases: Sequence[str], origin: str | None) -> dict[str, str]:
    """By path, with matrix.yaml last: a start that was cut short can then be made again."""
    files = {path: (TEMPLATES / name).read_text("utf-8") for path, name in COPIED.items()}
    requirement = f"{NAME} @ {origin}" if origin else f"# {NAME} @ ADDRESS"
    files[REQUIREMENTS] = f"# What the workflow installs. nox comes with it.\n{requirement}\n"
    return files | {MATRIX_FILE: _matrix_text(known, releases)}


def own_code_in(root: Path) -> str:
    """What the library ships. Its examples may well need a newer torch than it does."""
    packages = [
        e.parent.name for e in root.glob("*/__init__.py") if not ASIDE.fullmatch(e.parent.name)
    ]
    return "src" if (root / "src").is_dir() else packages[0] if len(packages) == 1 else "."


def library_workflow(origin: str, source: str, tests: str) -> str:
    text = (TEMPLATES / "library.yml").read_text("utf-8")
    for name, value in (
        ("REQUIREMENT", f"{NAME} @ {origin}"),
        ("SOURCE", source),
        ("TESTS", tests),
    ):
        if "${{" in value:
            raise BadInput(f"GitHub would read {value} as an expression", "Rename it.")
        text = text.replace(f'"@{name}@"', json.dumps(value))
    return text


def write_project(folder: Path, files: dict[str, str]) -> list[str]:
    """Overwrites nothing. Returns the files that were there already with other contents."""
    if folder.exists() and not folder.is_dir():
        raise BadInput(f"{folder} is a file", "Name a folder.")
    if os.path.lexists(folder / MATRIX_FILE):
        raise BadInput(f"{folder / MATRIX_FILE} exists already", "Edit it, or name another folder.")
    kept = []
    for name, text in files.items():
        path = folder / name
        if not os.path.lexists(path):
            write_atomically(path, text.encode())
        elif not path.is_file() or path.read_bytes() != text.encode():
            kept.append(name)
    return kept


def _matrix_text(known: Matrix, names: Sequence[str]) -> str:
    by_name = {release.torch: release for release in known.releases}
    releases = [by_name[name] for name in names if name in by_name]
    if len(releases) < len(names):
        raise BadInput("a new matrix takes releases only", "Add the nightly to it afterwards.")
    used = dict.fromkeys(release.pins for release in releases)
    return Template((TEMPLATES / "matrix.txt").read_text("utf-8")).substitute(
        oldest=releases[0].torch,
        pins="\n".join(f"  {name}: {json.dumps(known.pins[name])}" for name in used),
        releases="\n".join(f"  - {release_entry(release)}" for release in releases),
    )


def installed_from(distribution: Distribution) -> str | None:
    """As an address that pip takes, if recorded. canitorch is on no index: its name will not do."""
    recorded = json.loads(distribution.read_text("direct_url.json") or "{}")
    if "url" not in recorded:
        return None
    address = _without_secrets(recorded["url"])
    if vcs := recorded.get("vcs_info"):
        address = f"{vcs['vcs']}+{address}@{vcs['commit_id']}"
    folder = recorded.get("subdirectory")
    return f"{address}#subdirectory={folder}" if folder else address


def given_origin(text: str) -> str:
    if "://" not in text:
        path = Path(text).expanduser()
        if not path.exists():
            raise BadInput(
                f"--install-from {text} is no file, folder or address",
                "Give a wheel, a checkout, or an address like git+https://HOST/REPOSITORY@TAG.",
            )
        return path.resolve().as_uri()
    try:
        valid = Requirement(f"{NAME} @ {text}").url == text and text.isprintable()
        has_secret = _without_secrets(text) != text
    except (InvalidRequirement, ValueError):
        valid = has_secret = False
    if not valid:
        raise BadInput("--install-from is no address that pip takes", "Write spaces as %20.")
    if has_secret:
        raise BadInput(
            "--install-from holds a credential or a query, and goes into a file that you commit",
            "Leave it out, and give it to git or pip in another way.",
        )
    return text


def is_local(address: str) -> bool:
    return urlsplit(address).scheme.endswith("file")


def _without_secrets(address: str) -> str:
    """ssh's `git@` is none."""
    return re.sub(r"(?<=://)(?!git@)[^/]*@|\?[^#]*", "", address)
