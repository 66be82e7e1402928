"""Sums up one file. It looks into another only as far as its own names lead there."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from canitorch.source.files import Skipped, SourceFile
from canitorch.source.matching import Matcher, Names, Rule, shown
from canitorch.source.python.gate_rows import GateRows
from canitorch.source.python.inference import Values
from canitorch.source.python.modules import INIT, Modules
from canitorch.source.python.outline import (
    CALL,
    PACKAGES,
    CallArguments,
    Imported,
    Instance,
    Key,
    Mention,
    Outline,
    Reach,
    Reads,
    Scope,
    Site,
    Symbol,
)
from canitorch.source.python.parsing import parse_source
from canitorch.source.python.resolving import Resolver, TorchName, Value
from canitorch.source.python.scanning import scan_parts
from canitorch.source.python.summary import Calls, Definition, Fit, Foreign, Line, Summary, Use
from canitorch.source.python.tensors import TENSOR
from canitorch.source.python.version_tests import Releases, VersionTests
from canitorch.source.syntax import TOO_DEEP

MAX_WORD = 20
RUN_WITH_THEIR_CLASS = ("__new__", "__init__", "__post_init__", "__call__", "forward")


class Knowledge(Names, Releases, Protocol):
    """What is known of torch."""

    @property
    def rules(self) -> Sequence[Rule]: ...

    def ever_has(self, name: str) -> bool: ...


def summaries(sources: Sequence[SourceFile], modules: Modules, torch: Knowledge) -> list[Summary]:
    """It holds parts of each file's syntax tree meanwhile, so give it only so many."""
    return list(map(Summariser(sources, modules, torch).summary, sources))


class Summariser:
    def __init__(self, sources: Sequence[SourceFile], modules: Modules, torch: Knowledge) -> None:
        self._own, self._modules, self._torch = set(sources), modules, torch
        self._matcher = Matcher(torch.rules, torch)
        self._outlines: dict[SourceFile, Outline | None] = {}
        self._skipped: defaultdict[SourceFile, list[Skipped]] = defaultdict(list)
        self._reads: Reads = {}

    def summary(self, source: SourceFile) -> Summary:
        outline, summary = self._outline(source), Summary(self._skipped[source])
        looked_into: set[str] = set()

        def look_into(other: SourceFile) -> Outline | None:
            looked_into.add(other.shown)
            return self._outline(other)

        if outline:
            # Nothing is remembered from other files, or what this one rests on would not be seen.
            resolver = Resolver(self._modules, look_into, self._torch.ever_has)
            values = Values(resolver, self._reads)
            gates = GateRows(outline, VersionTests(values, self._torch))
            _OneFile(outline, summary, resolver, values, gates).fill_in(self._matcher)
            summary.rests_on = sorted(looked_into)
            outline.keep_only_definitions()
        return summary

    def _outline(self, source: SourceFile) -> Outline | None:
        if source not in self._outlines:
            self._outlines[source], skipped = None, self._skipped[source]
            try:
                if parts := parse_source(source, skipped):
                    outline = Outline(source, self._modules.keys[source])
                    self._outlines[source] = scan_parts(outline, parts, self._reads)
                    if source not in self._own:
                        outline.keep_only_definitions()
            except RecursionError:
                skipped.append(Skipped(source.shown, TOO_DEEP, is_code=True))
        return self._outlines[source]


class _Referred:
    """A `Calls`, while it is gathered."""

    def __init__(self) -> None:
        self.surely, self.perhaps, self.through_self = set[Key](), set[Key](), set[Key]()
        self.methods = set[str]()


@dataclass
class _OneFile:
    outline: Outline
    summary: Summary
    resolver: Resolver
    values: Values
    gates: GateRows

    def fill_in(self, matcher: Matcher) -> None:
        outline, summary = self.outline, self.summary
        summary.lines, summary.set_attributes = outline.lines, outline.set_attributes
        summary.has_main_block, summary.only_defines = outline.has_main_block, outline.only_defines
        summary.gates, summary.leads_to = self.gates.rows, self.gates.leads_to
        summary.definitions = list(map(self._definition, outline.definitions))
        uses = defaultdict(list)
        for use, line in (*self._names(), *self._members()):
            uses[use].append(line)
        summary.uses, summary.foreign = list(uses.items()), list(self._foreign())
        summary.patched = self._patched()
        for site in outline.sites:
            for rule, found, forms, on_dtype in matcher.matches(site.node, self.values):
                if rule is None:
                    summary.beside.add((found.code, found.is_guessed, on_dtype))
                else:
                    line = self._line_of(site, is_guessed=False)
                    summary.fits.append(Fit(rule, line, found, shown(site.node), forms, on_dtype))

    def _definition(self, scope: Scope) -> Definition:
        assert scope.parent
        found = Definition(scope.key, scope.parent.key, scope.parent.kind == "function")
        if scope.kind == "class":

            def members(names: Sequence[str], inherited: bool = False) -> dict[str, Key]:
                values = {each: self.resolver.member(scope, each, inherited) for each in names}
                return {name: each.key for name, each in values.items() if isinstance(each, Scope)}

            found.run_with_it = tuple(members(RUN_WITH_THEIR_CLASS).values())
            found.methods = tuple(members(list(scope.bindings)).items())
            self.summary.overrides.update(members(list(scope.bindings), True).values())
        return found

    def _names(self) -> Iterator[tuple[Use, Line]]:
        """Those of torch. The others are calls within the checked code."""
        calls: defaultdict[tuple[Key, int], _Referred] = defaultdict(_Referred)
        for mention in self.outline.mentions:
            what, runner, gate = (
                mention.what,
                mention.scope.runner,
                self.gates.numbers[mention.gate],
            )
            use, value = None, None
            if isinstance(what, Imported):
                if self.resolver.is_torch(what, self.outline):
                    module = what.parts[:-1] if what.by_from else what.parts
                    use = Use(".".join(what.parts), ".".join(module))
            elif isinstance(value := self.resolver.value(what), TorchName):
                if value.instance_of:
                    continue
                name, bound = value.dotted.removesuffix(".__init__"), value.parts[: value.bound]
                use = Use(name, bound=".".join(bound), call=_arguments(mention.call))
            if use:
                columns = self.outline.columns(cell := mention.cell or 0, mention.node)
                yield use, Line(cell, mention.line, runner.key, gate, columns)
            else:
                self._add_call(calls[runner.key, gate], mention, value)
        sets = ((at, vars(each).values()) for at, each in calls.items())
        self.summary.calls = [Calls(*at, *map(tuple, own)) for at, own in sets if any(own)]

    def _add_call(self, calls: _Referred, mention: Mention, value: Value) -> None:
        if isinstance(what := mention.what, Imported):
            for source in self.resolver.files_run_by(what, self.outline):
                calls.surely.add(self.resolver.modules.keys[source])
                self.summary.imports.add(source.shown)
            is_offered = self.outline.source.path.name == INIT  # to the package's users
            if is_offered and isinstance(own := self.resolver.imported(what, self.outline), Scope):
                calls.perhaps.add(own.key)
        elif isinstance(value, Scope):
            called = calls.through_self if what.name == "self" else calls.surely
            (called if mention.call else calls.perhaps).add(value.key)
        elif what.steps and what.steps[-1] != CALL and not isinstance(value, Instance):
            calls.methods.add(what.steps[-1])

    def _members(self) -> Iterator[tuple[Use, Line]]:
        """Methods of values, and a tensor's attributes. Any other instance may have its own."""
        for site in self.outline.sites:
            call = site.node if isinstance(site.node, ast.Call) else None
            member = call.func if call else site.node
            if not isinstance(member, ast.Attribute) or member.attr in self.outline.set_attributes:
                continue
            owner = self.values.of(member.value)
            if not owner or "." not in owner.type or not (call or owner.type == TENSOR):
                continue
            if not (owner.own and self.resolver.member(owner.own, member.attr)):
                use = Use(f"{owner.type}.{member.attr}", owner=owner.type, call=_arguments(call))
                yield use, self._line_of(site, is_guessed=bool(owner.own) or not owner.sure)

    def _line_of(self, site: Site, is_guessed: bool) -> Line:
        gate, cell = self.gates.numbers[site.gate], site.cell or 0
        columns = self.outline.columns(cell, site.node)
        return Line(cell, site.node.lineno, site.scope.runner.key, gate, columns, is_guessed)

    def _foreign(self) -> Iterator[Foreign]:
        outline, modules = self.outline, self.resolver.modules
        aliases = {
            name: own[0].parts[0]
            for name, own in outline.module.bindings.items()
            if own and isinstance(own[0], Imported) and not own[0].by_from and len(set(own)) == 1
            if len(own[0].parts) == 1 and own[0].parts[0] not in PACKAGES
            if not modules.start_of(own[0], outline.source)
        }
        for mention in outline.mentions:
            what, scope, gate, name, is_sure = (
                mention.what,
                mention.scope,
                mention.gate,
                None,
                False,
            )
            if not isinstance(what, Symbol):
                name = None if modules.start_of(what, outline.source) else ".".join(what.parts)
                is_sure = scope.kind == "module" and gate.limit is Reach.CERTAIN
            elif (
                what.steps and what.name in aliases and scope.holder_of(what.name) is outline.module
            ):
                name = f"{aliases[what.name]}.{what.steps[0]}"
            elif (
                what.steps and what.name == "self" and what.steps[0].startswith(("assert", "fail"))
            ):
                name = f".{what.steps[0]}"
            if name:
                yield Foreign(name, mention.cell or 0, mention.line, is_sure, tuple(gate.catches))

    def _patched(self) -> set[str]:
        resolver, outline = self.resolver, self.outline
        values = (
            resolver.imported(each, outline) if isinstance(each, Imported) else resolver.value(each)
            for each in outline.assigned
        )
        names = (each for each in values if isinstance(each, TorchName) and not each.instance_of)
        return {each.dotted.removesuffix(".__init__") for each in names}


def _arguments(node: ast.Call | None) -> CallArguments | None:
    if not node:
        return None
    keywords = tuple([each.arg for each in node.keywords if each.arg])
    plain = len(node.args) - list(map(type, node.args)).count(ast.Starred)
    unpacks = plain + len(keywords) < len(node.args) + len(node.keywords)
    given = node.args + [each.value for each in node.keywords]
    texts = [each.value for each in given if type(each) is ast.Constant]
    words = tuple([each for each in texts if type(each) is str and len(each) <= MAX_WORD])
    return CallArguments(plain, keywords, unpacks, words)
