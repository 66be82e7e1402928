"""The code that meets a repro, as its case declares it. See docs/reference/cases.md."""

import ast
import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Annotated, Self

from pydantic import BeforeValidator, model_validator

from canitorch.core.validation import Strict
from canitorch.source.python.nodes import last_name
from canitorch.source.syntax import parsed

TENSORS = """tensor scalar loss mask byte long int32 floats float32 half bfloat16 double strided
    chunk weight_view"""
OTHERS = """integer fraction number text setting slices module optimizer scheduler batches
    legacy_function indices signed count unused"""
PLACEHOLDERS = frozenset(["_", "absent", *TENSORS.split(), *OTHERS.split()])
LITERAL_NAMES = frozenset({"torch", "iter", "isinstance", "float"})
REST = "..."
BYTE_VARIABLE = "{byte}"

Texts = Annotated[tuple[str, ...], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]


class Pattern(Strict):
    code: Texts = ()  # Python, in which a name stands for a kind of value
    cpp: str | None = None  # or a regular expression for C++, CUDA and build files
    name: str | None = None  # or a name that has moved, however the code imports it
    fix: Texts = ()  # in the same terms. Of several forms, the best comes first
    only_if: str | None = None  # what source code cannot show
    beside: Texts = ()  # code of which some must be in the project too
    guess: bool = False  # such code mostly meets the repro, but not always
    discarded: bool = False  # only where the result is not used
    match: Texts = ()
    no_match: Texts = ()
    # `check --fix` applies a form where the census saw it give what the code gave.
    given: Texts = ()  # lines that set the code's names, to values that tell forms apart
    then: str = "result"  # what is compared
    meant: str | None = None  # what the code gave, if no measured release runs it
    unsafe: str | None = None  # why the fix may change a result even so
    always: bool = False  # it is right even where the kind of a value is only guessed

    @model_validator(mode="after")
    def _is_readable(self) -> Self:
        if bool(self.code) + bool(self.cpp) + bool(self.name) != 1:
            raise ValueError("a pattern needs either 'code' or 'cpp', or else 'name'")
        if not (self.name or self.given or (self.match and self.no_match)):
            raise ValueError("a pattern needs 'match' and 'no_match', or 'given'")
        if self.cpp:
            try:
                re.compile(self.cpp).sub("".join(self.fix), "")
            except re.error as error:
                raise ValueError(f"'{self.cpp}' is no regular expression: {error}") from error
            return self
        for text in (*self.code, *self.beside):
            read = (each for each in ast.walk(tree_of(text)) if isinstance(each, ast.Name))
            names = {each.id for each in read if isinstance(each.ctx, ast.Load)}
            if unknown := {kind_of(name) for name in names} - PLACEHOLDERS - LITERAL_NAMES:
                raise ValueError(f"'{min(unknown)}' is no kind of value; `_` stands for any")
        for text in (*self.fix, self.then, *filter(None, [self.meant])):
            tree_of(text)
        if self.given and not parsed("\n".join(self.given)):
            raise ValueError("the lines of 'given' are no Python")
        return self


@cache
def kind_of(placeholder: str) -> str:
    """`long_2` is another `long`, and `_2` another `_`."""
    return re.sub(r"_\d$", "", placeholder) or "_"


def tree_of(text: str) -> ast.expr | ast.stmt:
    module = parsed(text)
    if not module or len(module.body) != 1:
        raise ValueError(f"'{text}' is not one Python expression or statement")
    (statement,) = module.body
    return statement.value if isinstance(statement, ast.Expr) else statement


Taken = Mapping[str, Sequence[ast.expr | ast.keyword]]  # the code that each name stands for


def filled(fix: str, code: str, taken: Taken, callee: ast.expr | None) -> ast.expr | ast.stmt:
    """With the very nodes that were taken. The function that was called keeps its spelling."""
    called = getattr(tree_of(code), "func", None)

    def is_callee(function: ast.expr) -> bool:
        written = ast.unparse(function)
        is_of_torch = called and ast.unparse(called).startswith("torch.")
        if not (called and is_of_torch) or kind_of(written.partition(".")[0]) in PLACEHOLDERS:
            return False
        is_short = not written.startswith("torch.") and last_name(function) == last_name(called)
        return is_short or written == ast.unparse(called)

    class Filling(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.AST:
            return taken.get(node.id, [node])[0]

        def visit_Call(self, node: ast.Call) -> ast.AST:
            is_open, is_same = has_rest(node), is_callee(node.func)
            self.generic_visit(node)
            if callee and is_same:
                node.func = callee
            if is_open:
                rest = taken.get(REST, ())
                node.args[-1:] = [each for each in rest if isinstance(each, ast.expr)]
                node.keywords[:0] = [each for each in rest if isinstance(each, ast.keyword)]
            return node

    tree: ast.expr | ast.stmt = Filling().visit(tree_of(fix))
    return ast.copy_location(tree, tree_of(fix))


def has_rest(call: ast.Call) -> bool:
    return bool(call.args) and getattr(call.args[-1], "value", None) is Ellipsis
