"""Reads the arguments of `stack` as people type them."""

import re
from collections.abc import Sequence
from typing import get_args

from canitorch.census.model import Platform
from canitorch.census.stack_tables import StackTables
from canitorch.common.errors import BadInput
from canitorch.common.requirements import parse_requirement
from canitorch.matrix.ranges import describe
from canitorch.matrix.selectors import select_releases
from canitorch.stack.fitting import StackQuestion, Wish
from canitorch.stack.gpu_names import parse_card

SPELLINGS: dict[Platform, str] = {
    "linux-x86_64": r"linux(x8664|amd64|x64|64)?",
    "linux-aarch64": r"(linux)?aarch64|linuxarm(64)?",
    "windows-amd64": r"win(dows)?(amd64|x8664|x64|64)?",
    "macos-x86_64": r"(mac(osx?)?|darwin|osx)(x8664|intel|64)",
    "macos-arm64": r"(mac(osx?)?|darwin|osx)(arm(64)?|aarch64)|applesilicon",
}


def read_question(
    tables: StackTables,
    releases: Sequence[str],
    python: str | None,
    platform: str | None,
    gpu: str | None,
    packages: Sequence[str],
) -> StackQuestion:
    if not tables.releases:
        raise BadInput("this store lists no wheels", "Run `canitorch census --table all`.")
    question = StackQuestion(
        tables,
        _releases(tables, " ".join(releases)) if releases else None,
        None if python is None else _python(python),
        None if platform is None else _platform(platform),
        None if gpu is None else parse_card(gpu),
        [parse_requirement(each, "--with", "Write it like numpy<2.") for each in packages],
    )
    if question.card and question.platform not in (None, "linux-x86_64", "windows-amd64"):
        is_mac = question.platform != "linux-aarch64"
        cause = "no wheel for it has CUDA" if is_mac else "the GPU code of its wheels is not known"
        raise BadInput(f"--gpu and {question.platform} conflict: {cause}", "Leave out one.")
    return question


def platform_named(written: str) -> Platform | None:
    plain = re.sub(r"[\W_]", "", written.lower())
    return next((name for name, pattern in SPELLINGS.items() if re.fullmatch(pattern, plain)), None)


def _platform(written: str) -> Platform:
    if platform := platform_named(written):
        return platform
    raise BadInput(
        f"--platform: '{written}' is not known", f"Name {', '.join(get_args(Platform))}."
    )


def _python(written: str) -> str:
    found = re.fullmatch(r"(?:python|py|cp)? ?3\.?(\d{1,2})(?:\.\d+)?", written.strip().lower())
    if not found or int(found[1]) < 6:
        raise BadInput(
            f"--python-version: '{written}' is no Python from 3.6 on", "Write it like 3.10."
        )
    return f"3.{int(found[1])}"


def _releases(tables: StackTables, selector: str) -> Wish:
    names = select_releases(tables.matrix, selector).names
    label = f"torch {describe(names, tables.known)}"
    if set(names).isdisjoint(tables.releases):
        raise BadInput(f"the wheels of {label} have not been listed", "Name another release.")
    return Wish(label, lambda each: each.torch in names)
