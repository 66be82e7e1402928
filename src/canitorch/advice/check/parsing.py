"""Turns a Python file or a notebook into syntax trees."""

import ast
import importlib.util
from dataclasses import dataclass

from canitorch.advice.check.sources import Skipped, Source
from canitorch.errors import BadInput
from canitorch.files import MEGABYTE, read_bytes, read_text
from canitorch.notebooks import NOTEBOOK_SUFFIX, code_cells
from canitorch.syntax import parse

MAX_PYTHON_SIZE = 10 * MEGABYTE
MAX_NOTEBOOK_SIZE = 100 * MEGABYTE  # its outputs count
IGNORE_COMMENT = "# canitorch: ignore"


@dataclass(frozen=True)
class Part:
    """A whole Python file, or one cell of a notebook."""

    tree: ast.Module
    cell: int | None
    lines: int
    ignored_lines: frozenset[int]


def parse_source(source: Source, skipped: list[Skipped]) -> list[Part]:
    """What cannot be read is added to `skipped`. A broken cell costs only itself."""
    try:
        texts = _texts(source)
    except BadInput as error:
        skipped.append(Skipped(source.shown, reason_of(error, source)))
        return []
    parts = []
    for cell, text in texts.items():
        try:
            parts.append(Part(parse_python(text), cell, len(text.splitlines()), _ignored(text)))
        except BadInput as error:
            skipped.append(Skipped(source.shown, f"cell {cell}, {error}" if cell else str(error)))
    return parts


def reason_of(error: BadInput, source: Source) -> str:
    """The message without the file's name, which is shown beside it."""
    rest = str(error).removeprefix(str(source.path))
    return f"line {rest[1:]}" if rest[1:2].isdigit() and rest[0] == ":" else rest.lstrip(": ")


def read_python(source: Source) -> str:
    try:
        return importlib.util.decode_source(read_bytes(source.path, MAX_PYTHON_SIZE))
    except (SyntaxError, ValueError, LookupError) as error:
        raise BadInput("this is not UTF-8 text", "Save it as UTF-8.") from error


def parse_python(text: str) -> ast.Module:
    try:
        return parse(text)
    except SyntaxError as error:
        python_2 = "Python 2: " if error.msg.startswith("Missing parentheses in call") else ""
        raise BadInput(f"line {error.lineno or 1}: {python_2}{error.msg}") from error


def _texts(source: Source) -> dict[int | None, str]:
    if source.path.suffix.lower() != NOTEBOOK_SUFFIX:
        return {None: read_python(source)}
    cells = code_cells(read_text(source.path, MAX_NOTEBOOK_SIZE), str(source.path))
    return {cell.number: cell.source for cell in cells}


def _ignored(text: str) -> frozenset[int]:
    lines = text.split("\n") if IGNORE_COMMENT in text else []
    return frozenset(number for number, line in enumerate(lines, 1) if IGNORE_COMMENT in line)
