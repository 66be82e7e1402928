"""Records the names that expressions mention and bind."""

import ast
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager

from canitorch.advice.check.guards import Guards, clues_in_test, clues_in_value, shared, variable
from canitorch.advice.check.outline import (
    CALL,
    Arguments,
    Binding,
    Gate,
    Imported,
    Mention,
    Outline,
    Reach,
    Scope,
    Symbol,
)

ANY_NAME = "*"
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


class ExpressionScanner:
    def __init__(self, outline: Outline, guards: Guards) -> None:
        self.outline = outline
        self.guards = guards
        self.scope = outline.module
        self.gate = Gate()
        self.cell: int | None = None
        self.ignored_lines: frozenset[int] = frozenset()
        self.declared_outside: dict[tuple[Scope, str], Scope] = {}  # by global and nonlocal

    @contextmanager
    def inside(self, gate: Gate, scope: Scope | None = None) -> Iterator[None]:
        before = self.gate, self.scope
        self.gate, self.scope = gate, scope or self.scope
        yield
        self.gate, self.scope = before

    def behind(self, test: ast.AST) -> Gate:
        return self.guards.gate(self.gate, Reach.MAYBE, clues_in_test(test, self.scope))

    def mention(self, what: Symbol | Imported, line: int, call: Arguments | None = None) -> None:
        gate = Gate(Reach.GUARDED) if line in self.ignored_lines else self.gate
        self.outline.mentions.append(Mention(what, call, self.scope, gate, line, self.cell))

    def bind(self, name: str, binding: Binding, clues: Iterable[Hashable] = ()) -> None:
        holder = self.declared_outside.get((self.scope, name), self.scope)
        holder.bindings.setdefault(name, []).append(binding)
        self.mark_flag(name, clues, holder)

    def mark_flag(self, name: str, clues: Iterable[Hashable], holder: Scope) -> None:
        self.guards.link(clues, (holder, name))
        if holder.kind in ("module", "class"):
            self.guards.link([(holder, name)], shared(name))

    def symbol(self, node: ast.expr) -> Symbol | None:
        steps = []
        while isinstance(node, ast.Attribute | ast.Call):
            steps.append(node.attr if isinstance(node, ast.Attribute) else CALL)
            node = node.value if isinstance(node, ast.Attribute) else node.func
        if isinstance(node, ast.Name):
            return Symbol(self.scope, node.id, tuple(reversed(steps)))
        return None

    def assign(self, target: ast.expr, value: ast.expr) -> None:
        clues = clues_in_value(value, self.scope, self.gate)
        if not isinstance(target, ast.Name):
            self.scan(target)
            for each in getattr(target, "elts", [target]):
                if isinstance(each, ast.Name):
                    self.guards.link(clues, variable(each.id, self.scope))
                elif isinstance(each, ast.Attribute):
                    self.guards.link(clues, shared(each.attr))
        elif isinstance(value, ast.Constant) and value.value is None:
            # As in `except ImportError: torch = None`: it stays an alias of whatever else it is.
            holder = self.declared_outside.get((self.scope, target.id), self.scope)
            holder.bindings.setdefault(target.id, [])
            self.mark_flag(target.id, clues, holder)
        else:
            self.bind(target.id, self.symbol(value), clues)

    def scan(self, *nodes: ast.AST | None) -> None:
        """With a list and not by recursion, since a long sum is a deep tree."""
        waiting = [node for node in reversed(nodes) if node]
        while waiting:
            match node := waiting.pop():
                case ast.Constant():
                    pass
                case ast.Name(ctx=ast.Store()):
                    self.bind(node.id, None)
                case ast.Name() | ast.Attribute():
                    waiting += self._chain(node, None)
                case ast.Call():
                    waiting += self._call(node)
                case ast.IfExp():
                    self.scan(node.test)
                    with self.inside(self.behind(node.test)):
                        self.scan(node.body, node.orelse)
                case ast.BoolOp():
                    with self.inside(self.gate):
                        for value in node.values:
                            self.scan(value)
                            self.gate = self.behind(value)
                case ast.NamedExpr():
                    self.scan(node.value)
                    self.assign(node.target, node.value)
                case ast.Lambda():
                    self._lambda(node)
                case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                    self._comprehension(node)
                case _:
                    self._note_binding(node)
                    waiting += ast.iter_child_nodes(node)

    def _chain(self, node: ast.expr, call: Arguments | None) -> list[ast.AST]:
        """Returns what is left to scan."""
        root = node
        while isinstance(root, ast.Attribute):
            root = root.value
        symbol = self.symbol(node)
        if isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load):
            self.outline.assigned += [symbol] if symbol else []
            return [node.value]
        if symbol:
            self.mention(symbol, node.lineno, call)
        return [] if isinstance(root, ast.Name) else [root]

    def _call(self, node: ast.Call) -> list[ast.AST]:
        keywords = tuple(each.arg for each in node.keywords if each.arg)
        plain = sum(not isinstance(each, ast.Starred) for each in node.args)
        unpacks = plain + len(keywords) < len(node.args) + len(node.keywords)
        match node:
            case ast.Call(func=ast.Name(id="setattr"), args=[owner, name, _]):
                if symbol := self.symbol(owner):
                    step = str(name.value) if isinstance(name, ast.Constant) else ANY_NAME
                    self.outline.assigned.append(symbol._replace(steps=(*symbol.steps, step)))
            case ast.Call(
                func=ast.Attribute(value=ast.Attribute(attr="modules"), attr="setdefault"),
                args=[ast.Constant(value=str(module)), _],
            ):
                self.outline.assigned.append(Imported(0, tuple(module.split("."))))
        rest = self._chain(node.func, Arguments(plain, keywords, unpacks))
        return [*rest, *node.args, *(each.value for each in node.keywords)]

    def _note_binding(self, node: ast.AST) -> None:
        match node:
            case ast.Subscript(
                ctx=ast.Store(),
                value=ast.Attribute(attr="modules"),
                slice=ast.Constant(value=str(module)),
            ):
                self.outline.assigned.append(Imported(0, tuple(module.split("."))))
            case (
                ast.MatchAs(name=str(name))
                | ast.MatchStar(name=str(name))
                | ast.MatchMapping(rest=str(name))
            ):
                self.bind(name, None)

    def _lambda(self, node: ast.Lambda) -> None:
        self.scan(*node.args.defaults, *node.args.kw_defaults)
        scope = Scope("expression", "", self.scope, self.outline)
        with self.inside(self.guards.gate(self.gate, Reach.MAYBE, ()), scope):
            for parameter in parameters(node.args):
                self.bind(parameter.arg, None)
            self.scan(node.body)

    def _comprehension(self, node: Comprehension) -> None:
        first = node.generators[0]
        self.scan(first.iter)
        with self.inside(self.gate, Scope("expression", "", self.scope, self.outline)):
            for loop in node.generators:
                self.scan(None if loop is first else loop.iter, loop.target)
                for test in loop.ifs:
                    self.scan(test)
                    self.gate = self.behind(test)
            self.scan(*([node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]))


def parameters(declared: ast.arguments) -> list[ast.arg]:
    every = [*declared.posonlyargs, *declared.args, declared.vararg, *declared.kwonlyargs]
    return [each for each in [*every, declared.kwarg] if each]
