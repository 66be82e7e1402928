"""A check's code for a reader: the few lines that matter, or a script that runs alone.

Both are cut from the case's file, so they are the very code that was measured.
"""

import ast
import re
import textwrap
from collections.abc import Collection, Iterable, Iterator
from copy import copy
from functools import cached_property, lru_cache
from itertools import chain, takewhile

from canitorch.source.scopes import DEFINITIONS, IMPORTS, bound_names
from canitorch.source.syntax import line_numbers, parse
from canitorch.subjects.cases.hashing import is_docstring
from canitorch.subjects.cases.model import Case, Check

MARK = re.compile(r"\s*# show( text)?$")
SKIPS = re.compile(r"\bpytest\.(skip|importorskip|mark)\b")


@lru_cache(maxsize=64)
def _parsed(source: str) -> list[ast.stmt]:
    return parse(source).body


@lru_cache(maxsize=32)
def _code_of(source: str, check: str) -> "CheckCode":
    return CheckCode(source, check)


def key_lines(case: Case, check: Check) -> str:
    """What is shown of a check. A workaround brings the imports that its repros' lines lack."""
    mended = tuple(each.name for each in case.repros if check.name in each.workarounds)
    return _key_lines(case.source, check.name, mended)


@lru_cache(maxsize=4096)
def _key_lines(source: str, check: str, mended: tuple[str, ...]) -> str:
    code = _code_of(source, check)
    before = [_names_read(_code_of(source, each).shown) for each in mended]
    new = {name for each in before for name in _names_read(code.shown) - each} - {"torch"}
    imports = code.imports_of(new - bound_names(code.shown))
    return "\n".join([*imports, *map(code.shown_text, code.shown)])


def script_of(case: Case, check: Check) -> str | None:
    """None for a check that needs one of pytest's fixtures."""
    code = _code_of(case.source, check.name)
    arguments = code.function.args
    if any(each.arg != "device" for each in [*arguments.args, *arguments.kwonlyargs]):
        return None
    imports = list(takewhile(lambda each: isinstance(each, IMPORTS), code.helpers))
    blocks = [
        "\n".join(code.text(each) for each in imports),
        *(code.text(each) for each in code.helpers if each not in imports),
        code.text(code.function).replace(f"def {check.name}(", "def main(", 1),
        'if __name__ == "__main__":\n    main()\n',
    ]
    return "\n\n\n".join(filter(None, blocks))


class CheckCode:
    """One check and what it uses of its file, without the guards that skip it."""

    def __init__(self, source: str, check: str) -> None:
        self._lines = source.split("\n")
        top = _parsed(source)
        functions = {each.name: each for each in top if isinstance(each, ast.FunctionDef)}
        self.function = functions[check]
        self._guards: set[str] = set()
        for node in top:
            body = node.body if isinstance(node, ast.FunctionDef) else [node]
            if all(self.is_guard(each) for each in body if not is_docstring(each)):
                self._guards |= _bound(node)
        self._left_out = {
            number
            for function in functions.values()
            for each in chain[ast.stmt | ast.expr](function.decorator_list, function.body)
            if self.is_guard(each)
            for number in line_numbers(each)
        }
        self.helpers = self._used_by_function([each for each in top if not is_docstring(each)])

    @cached_property
    def shown(self) -> list[ast.stmt]:
        """The statements that end in `# show`. With none, the body without its scaffolding."""
        if marked := list(self.marked([*self.helpers, self.function])):
            return marked
        kept = [e for e in self.function.body if not is_docstring(e) and not self.is_guard(e)]
        return [each for each in kept if not isinstance(each, ast.Assert)] or kept

    def imports_of(self, names: Collection[str]) -> Iterator[str]:
        """A statement for each of these names that the file imports."""
        nodes = (each for top in [*self.helpers, self.function] for each in ast.walk(top))
        for node in (each for each in nodes if isinstance(each, IMPORTS)):
            for alias in (each for each in node.names if bound_names([each]) & set(names)):
                alone = copy(node)
                alone.names = [alias]
                yield ast.unparse(alone)

    def is_guard(self, node: ast.stmt | ast.expr) -> bool:
        called = node.value if isinstance(node, ast.Expr) else node
        name = called.func if isinstance(called, ast.Call) else called
        if isinstance(name, ast.Name) and name.id in self._guards:
            return True
        text = "\n".join(self._lines[number - 1] for number in line_numbers(node))
        is_import = isinstance(node, ast.Assign) and "importorskip" in text
        return not is_import and bool(SKIPS.search(text))

    def marked(self, nodes: Iterable[ast.AST]) -> Iterator[ast.stmt]:
        """A mark on the head of a block shows the whole block."""
        for node in nodes:
            if isinstance(node, ast.stmt):
                mark = next(
                    (n for n in line_numbers(node) if MARK.search(self._lines[n - 1])), None
                )
                if mark is None:
                    continue
                inner = [each for each in ast.walk(node) if isinstance(each, ast.stmt)][1:]
                if all(mark < line_numbers(each).start for each in inner):
                    yield node
                    continue
            yield from self.marked(ast.iter_child_nodes(node))

    def shown_text(self, node: ast.stmt) -> str:
        """`# show text` shows the string that is assigned, such as a line of C++."""
        if isinstance(node, ast.Assign) and self._lines[node.lineno - 1].endswith("# show text"):
            return str(getattr(node.value, "value", ""))
        return self.text(node)

    def text(self, node: ast.stmt) -> str:
        lines = [self._lines[n - 1] for n in line_numbers(node) if n not in self._left_out]
        return textwrap.dedent("\n".join(MARK.sub("", line) for line in lines))

    def _used_by_function(self, top: list[ast.stmt]) -> list[ast.stmt]:
        used = [self.function, *(each for each in top if not _bound(each))]
        for user in used:  # grows while it is read
            names = {
                each.id
                for each in ast.walk(user)
                if isinstance(each, ast.Name) and each.lineno not in self._left_out
            }
            used += [each for each in top if each not in used and _bound(each) & names]
        return [each for each in top if each in used[1:]]


def _names_read(nodes: Iterable[ast.stmt]) -> set[str]:
    return {each.id for node in nodes for each in ast.walk(node) if isinstance(each, ast.Name)}


def _bound(node: ast.stmt) -> set[str]:
    """Any other statement is kept for what it does, whatever it binds."""
    return bound_names([node]) if isinstance(node, (*IMPORTS, *DEFINITIONS, ast.Assign)) else set()
