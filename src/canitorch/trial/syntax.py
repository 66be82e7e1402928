"""Parses the user's code with this Python, which need not be a cell's."""

import ast
import warnings


def parse(code: str | bytes) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code)
    except (RecursionError, MemoryError, ValueError) as error:
        raise SyntaxError("it is nested too deeply, or is no text") from error


def parsed(code: str | bytes) -> ast.Module | None:
    try:
        return parse(code)
    except SyntaxError:
        return None
