"""Finds the cases' patterns in Python code, and writes each place's replacement."""

import ast
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple, Protocol

from canitorch.source.patterns import (
    LITERAL_NAMES,
    REST,
    Pattern,
    filled,
    has_rest,
    kind_of,
    tree_of,
)
from canitorch.source.python.inference import BATCHES, Values
from canitorch.source.python.nodes import last_name, parameters
from canitorch.source.python.resolving import TorchName
from canitorch.source.python.tensors import FLOATS, FOREIGN, INT, INTEGERS, TENSOR, Known

MAX_SHOWN = 160
OPERANDS = ("left", "right", "value", "target")
Span = tuple[str, int, int, int, int]  # a node, by its kind and place


class Rule(NamedTuple):
    case: str
    check: str
    pattern: Pattern


class Found(NamedTuple):
    """Python that fits a pattern."""

    span: Span
    code: str  # of the pattern
    taken: dict[str, list[Span]]  # what each of its names stands for
    is_guessed: bool  # the kind of some value


class FoundText(NamedTuple):
    """C++ that fits one."""

    column: int
    old: str
    new: str


class PatternMatch(NamedTuple):
    rule: Rule
    sure: bool
    code: str  # for people, as the next is
    replacement: str | None
    found: Found | FoundText | None = None
    forms: Sequence[str] = ()  # of the replacement, among which the releases decide


class Names(Protocol):
    def are_one(self, name: str, other: str) -> bool: ...

    def position(self, name: str, keyword: str) -> int | None: ...


def _tensor_of(*dtypes: str) -> Callable[[Known], bool]:
    return lambda value: value.type == TENSOR and value.dtype in dtypes


_KINDS: dict[str, Callable[[Known], bool]] = {
    **{each: _tensor_of(each) for each in ("byte", "int32", "half", "bfloat16", "double")},
    "tensor": lambda value: value.type == TENSOR,
    "scalar": lambda value: value.scalar,
    "loss": lambda value: value.scalar,
    "mask": _tensor_of("mask", "bool"),
    "long": _tensor_of(*INTEGERS),
    "floats": _tensor_of(*FLOATS),
    "float32": _tensor_of("float"),
    "indices": lambda value: value.type == TENSOR and value.trait == "indices",
    "signed": lambda value: value.type == TENSOR and value.trait != "indices",
    "strided": lambda value: value.trait == "strided",
    "chunk": lambda value: value.trait == "chunk",
    "weight_view": lambda value: value.trait == "weight_view",
    "integer": lambda value: value.type == "int",
    "fraction": lambda value: value.type == "float",
    "number": lambda value: value.type in ("int", "float"),
    "text": lambda value: value.type == "text",
    "slices": lambda value: value.type == "list" and Known("slice") in value.parts,
    "module": lambda value: value.type.startswith("torch.nn."),
    "optimizer": lambda value: value.type.startswith("torch.optim.") and "lr_" not in value.type,
    "scheduler": lambda value: value.type.startswith("torch.optim.lr_scheduler."),
    "batches": lambda value: value.type == BATCHES,
    "legacy_function": lambda value: value.trait == "legacy",
}
Node = ast.expr | ast.stmt


class Candidate(NamedTuple):
    tree: Node
    keywords: set[str | None]  # most calls lack them, which is quicker to see than a value's type
    operands: list[tuple[str, Callable[[Known], bool]]]  # as are most operators' known types
    rule: int | None  # by its position. None: it is code that a rule wants beside it
    code: str


class Fitting(NamedTuple):
    rule: int | None
    found: Found
    forms: list[str]
    rests_on_default_dtype: bool


class Matcher:
    _values: Values  # of the file at hand

    def __init__(self, rules: Sequence[Rule], names: Names) -> None:
        self._rules, self._names = rules, names
        self._by_key: defaultdict[Hashable, list[Candidate]] = defaultdict(list)
        self._taken: dict[str, list[ast.expr | ast.keyword]] = {}
        self._sure, self._takes_float32 = True, False
        for number, rule in enumerate(rules):
            for code in rule.pattern.code:
                tree = tree_of(code)
                if rule.pattern.discarded and isinstance(tree, ast.expr):
                    tree = ast.Expr(tree)
                self._add(tree, number, code)
            for beside in rule.pattern.beside:
                self._add(tree_of(beside), None, beside)

    def _add(self, tree: Node, rule: int | None, code: str) -> None:
        keywords = _keywords(tree)
        if isinstance(tree, ast.Call):
            keywords -= {each.arg for each in tree.keywords if last_name(each.value) == "absent"}
        kinds = (
            (side, kind_of(getattr(getattr(tree, side, None), "id", "_"))) for side in OPERANDS
        )
        operands = [
            (side, _KINDS[kind]) for side, kind in kinds if kind in _KINDS and kind != "loss"
        ]
        self._by_key[self._key(tree, is_pattern=True)].append(
            Candidate(tree, keywords, operands, rule, code)
        )

    def matches(self, node: Node, values: Values) -> Iterator[Fitting]:
        self._values = values
        candidates = self._by_key.get(self._key(node), [])
        if isinstance(node, ast.Call) and not self._values.referent(node.func):
            candidates = candidates + self._by_key.get(ast.Call, [])
        given = _keywords(node) if candidates else set()
        for tree, keywords, operands, rule, code in candidates:
            if not keywords <= given:
                continue
            for side, is_of_kind in operands:
                if not ((value := values.of(getattr(node, side))) and is_of_kind(value)):
                    break
            else:
                yield from self._fitting(tree, rule, code, node)

    def _fitting(self, tree: Node, rule: int | None, code: str, node: Node) -> Iterator[Fitting]:
        self._taken, self._sure, self._takes_float32 = {}, True, False
        if self._fits(tree, node):
            spans = {name: list(map(span_of, own)) for name, own in self._taken.items()}
            found = Found(span_of(node), code, spans, not self._sure)
            forms, callee = (
                () if rule is None else self._rules[rule].pattern.fix,
                getattr(node, "func", None),
            )
            written = [shown(filled(each, code, self._taken, callee)) for each in forms]
            yield Fitting(rule, found, written, self._takes_float32)

    def _key(self, node: Node, is_pattern: bool = False) -> Hashable:
        if isinstance(node, ast.Call):
            if is_pattern:
                is_value = isinstance(node.func, ast.Name) and node.func.id not in LITERAL_NAMES
                return ast.Call if is_value else last_name(node.func)
            named = self._values.referent(node.func)
            return named.parts[-1] if isinstance(named, TorchName) else last_name(node.func)
        if isinstance(node, ast.FunctionDef):
            return ast.FunctionDef, node.name
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Call):
            return ast.Assign, self._key(node.value, is_pattern)
        if isinstance(node, ast.Expr):
            return ast.Expr, last_name(getattr(node.value, "func", node.value))
        return getattr(node, "attr", ""), type(node).__name__, type(getattr(node, "op", 0)).__name__

    def _fits(self, pattern: ast.AST, node: ast.AST) -> bool:
        if isinstance(pattern, ast.Name) and pattern.id not in LITERAL_NAMES:
            return isinstance(node, ast.expr) and self._stands_for(pattern.id, node)
        if isinstance(pattern, ast.Attribute) and (dotted := _torch_name(pattern)):
            named = self._values.referent(node) if isinstance(node, ast.expr) else None
            return isinstance(named, TorchName) and self._names.are_one(named.dotted, dotted)
        if type(pattern) is not type(node):
            return False
        if isinstance(pattern, ast.Constant) and isinstance(node, ast.Constant):
            return type(pattern.value) is type(node.value) and pattern.value == node.value
        if isinstance(pattern, ast.ClassDef) and isinstance(node, ast.ClassDef):
            return self._class_fits(pattern, node)
        if isinstance(pattern, ast.FunctionDef) and isinstance(node, ast.FunctionDef):
            wanted, given = ([each.arg for each in parameters(f.args)] for f in (pattern, node))
            return wanted == given
        if isinstance(pattern, ast.Call) and isinstance(node, ast.Call):
            return self._fits(pattern.func, node.func) and self._arguments_fit(pattern, node)
        if isinstance(node, ast.Attribute) and isinstance(self._values.referent(node), TorchName):
            return False  # torch.masked_select is no method of a value
        fields = (name for name in pattern._fields if name not in ("ctx", "type_comment"))
        return all(self._field_fits(getattr(pattern, f), getattr(node, f)) for f in fields)

    def _class_fits(self, pattern: ast.ClassDef, node: ast.ClassDef) -> bool:
        """It has the pattern's base and methods, and none that is written `name = absent`."""
        defined = {getattr(each, "name", None) for each in node.body}
        needed = {each.name for each in pattern.body if isinstance(each, ast.FunctionDef)}
        absent = {last_name(e.targets[0]) for e in pattern.body if isinstance(e, ast.Assign)}
        inherits = all(any(self._fits(each, base) for base in node.bases) for each in pattern.bases)
        return inherits and needed <= defined and absent.isdisjoint(defined)

    def _field_fits(self, wanted: object, given: object) -> bool:
        if isinstance(wanted, list) and isinstance(given, list):
            return len(wanted) == len(given) and all(map(self._fits, wanted, given))
        if isinstance(wanted, ast.AST) and isinstance(given, ast.AST):
            return self._fits(wanted, given)
        return wanted == given

    def _arguments_fit(self, pattern: ast.Call, call: ast.Call) -> bool:
        is_open = has_rest(pattern)
        wanted = pattern.args[:-1] if is_open else pattern.args
        is_unbound = bool(call.args) and last_name(call.func) == "__init__"
        is_unbound &= not isinstance(getattr(call.func, "value", None), ast.Call)  # not by super()
        arguments = call.args[is_unbound:]
        given = arguments[: len(wanted)] if is_open else arguments
        if ast.Starred in map(type, given) or not self._field_fits(wanted, given):
            return False
        keywords = {each.arg: each.value for each in call.keywords}
        for each in pattern.keywords:
            if last_name(each.value) == "absent":
                if each.arg in keywords or None in keywords or self._is_passed(each.arg, call):
                    return False
            elif each.arg not in keywords or not self._fits(each.value, keywords.pop(each.arg)):
                return False
        rest = self._taken.setdefault(REST, [])
        rest += arguments[len(wanted) :]
        rest += (each for each in call.keywords if each.arg in keywords)
        return True

    def _is_passed(self, keyword: str | None, call: ast.Call) -> bool:
        """Without its name."""
        named = self._values.referent(call.func)
        if not (keyword and isinstance(named, TorchName)):
            return False
        at = self._names.position(named.dotted, keyword)
        return at is not None and (at < len(call.args) or ast.Starred in map(type, call.args))

    def _stands_for(self, placeholder: str, node: ast.expr) -> bool:
        self._taken[placeholder] = [node]
        kind = kind_of(placeholder)
        if kind in ("_", "setting"):
            return kind == "_" or not isinstance(node, ast.Constant)
        if kind == "unused":
            return getattr(node, "id", "") == "_"
        value = self._values.of(node)
        if kind == "count":
            self._sure &= value == INT
            return value in (None, INT, FOREIGN)
        if value and _KINDS[kind](value):
            self._sure &= value.sure
            self._takes_float32 |= kind == "float32"
            return True
        while isinstance(node, ast.Call) and last_name(node.func) in ("mean", "sum", "cpu"):
            node = getattr(node.func, "value", node.func) if not node.args else node.func
        name = last_name(node).lower()
        is_named_so = kind == "loss" and "loss" in name and "losses" not in name
        if is_named_so and (not value or value.type == TENSOR):
            self._sure = False
            return True
        return False


def _keywords(node: Node) -> set[str | None]:
    return {each.arg for each in node.keywords} if isinstance(node, ast.Call) else set()


def _torch_name(node: ast.expr) -> str | None:
    if isinstance(node, ast.Attribute):
        owner = _torch_name(node.value)
        return owner and f"{owner}.{node.attr}"
    return "torch" if isinstance(node, ast.Name) and node.id == "torch" else None


def span_of(node: ast.expr | ast.stmt | ast.keyword) -> Span:
    end = node.end_lineno or 0, node.end_col_offset or 0
    return type(node).__name__, node.lineno, node.col_offset, *end


def shown(node: ast.AST) -> str:
    try:
        text = next(line for line in ast.unparse(node).split("\n") if line[:1] not in ("", "@"))
    except RecursionError:
        return REST
    return text if len(text) <= MAX_SHOWN else text[:MAX_SHOWN] + REST
