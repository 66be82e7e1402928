"""Moves a script's statements into the body of a function, keeping its comments and layout."""

import ast
import re
from collections.abc import Collection, Sequence

INDENT = "    "
DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
MAIN_GUARD = re.compile(r"""^if +__name__ *== *["']__main__["']""")


def wrap(
    code: str, module: ast.Module, failed_lines: Collection[int]
) -> tuple[list[str], list[str]]:
    """The lines that stay at the top of the file, and those of the function."""
    lines, nodes = code.split("\n"), list(ast.walk(module))
    head = _leading_helpers(module.body, failed_lines)
    on_top = set(range(1, _numbers(head[-1]).stop if head else 0))
    on_top |= {number for each in module.body if _is_star_import(each) for number in _numbers(each)}
    strings = [node for node in nodes if isinstance(node, ast.Constant | ast.JoinedStr)]
    in_strings = {number for node in strings for number in _numbers(node)[1:]}
    helpers, body = [], []
    for number, line in enumerate(lines, 1):
        if number in on_top:
            helpers.append(line)
        elif number in in_strings or not line.strip():
            body.append(line)
        else:
            body.append(INDENT + MAIN_GUARD.sub("if True", line))
    shared = sorted({name for node in nodes if isinstance(node, ast.Global) for name in node.names})
    declared = [f"{INDENT}global {', '.join(shared)}"] if shared else []
    return helpers, [*declared, *"\n".join(body).strip("\n").split("\n")]


def _leading_helpers(statements: Sequence[ast.stmt], failed: Collection[int]) -> Sequence[ast.stmt]:
    """Imports and definitions, which pickle must find at the top, while they can be there."""
    variables = {
        node.id
        for each in statements
        if not isinstance(each, DEFINITIONS)
        for node in ast.walk(each)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    }
    for count in range(len(statements), 0, -1):
        head, rest = statements[:count], statements[count:]
        later = variables | {name for each in rest for name in _defined(each)}
        shares_a_line = rest and rest[0].lineno == head[-1].end_lineno
        if not shares_a_line and all(_can_lead(each, later, failed) for each in head):
            return head
    return []


def _can_lead(node: ast.stmt, later: set[str], failed: Collection[int]) -> bool:
    if isinstance(node, ast.Import | ast.ImportFrom):
        return node.lineno not in failed
    if isinstance(node, DEFINITIONS):
        inside = list(ast.walk(node))
        own = {each.arg for each in inside if isinstance(each, ast.arg)}
        names = [each for each in inside if isinstance(each, ast.Name)]
        own |= {each.id for each in names if isinstance(each.ctx, ast.Store)}
        is_collected = node.name.lower().startswith("test")
        return not is_collected and later.isdisjoint({each.id for each in names} - own)
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _defined(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.Import | ast.ImportFrom):
        return [alias.asname or alias.name.partition(".")[0] for alias in node.names]
    return [node.name] if isinstance(node, DEFINITIONS) else []


def _is_star_import(node: ast.stmt) -> bool:
    return isinstance(node, ast.ImportFrom) and node.names[0].name == "*"


def _numbers(node: ast.stmt | ast.expr) -> range:
    return range(node.lineno, (node.end_lineno or node.lineno) + 1)
