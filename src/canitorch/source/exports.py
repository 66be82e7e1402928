"""Reads the names that an installed package offers, without running it.

Each name has a form:

    ""               a value
    "(a,b=,*,c=)"    a function, with = where a parameter has a default
    "class A B"      a class and its bases. Its members are names too, like "Trainer.fit"
    "fields A"       the same for a dataclass, whose members with the form "field" are parameters
    "=timm.layers"   imported from that module; "=timm.layers:drop" if it has another name there
    "="              imported from another package

The name ITSELF stands for the module, and is OPEN if it may have more names than its source shows.
"""

import ast
import hashlib
import importlib.util
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from canitorch.source.python.nodes import is_main_test, is_never_true, last_name
from canitorch.source.syntax import parsed

ITSELF, OPEN, FIELD = ".", "open", "field"
MAKES_NAMES = re.compile(
    rb"(globals|locals|vars)\(\)(\.update|\[.+\] = )|sys\.modules\[__name__\]|= globals\(\)"
)
Names = dict[str, str]


@dataclass
class _Module:
    names: Names = field(default_factory=lambda: {ITSELF: ""})
    stars: list[str] = field(default_factory=list)
    public: list[str] | None = None  # a literal __all__
    is_lazy: bool = False  # it imports nothing, and lists its names for type checkers


class PackageReader:
    """Most files stay the same from version to version, and are parsed once."""

    def __init__(self, without_members: Sequence[str] = ()) -> None:
        self._without_members = tuple(f"{each}." for each in without_members)
        self._parsed: dict[tuple[str, bytes], _Module] = {}

    def read(self, folder: Path) -> dict[str, Names]:
        """By module. `folder` is the top-level package."""
        modules: dict[str, _Module] = {}
        for path in sorted(folder.rglob("*")):
            *above, last = path.relative_to(folder.parent).parts
            stem = last.partition(".")[0]
            parts = above if stem == "__init__" else [*above, stem]
            if "tests" in parts or not all(e.isidentifier() and e.isascii() for e in parts):
                continue
            name = ".".join(parts)
            if path.suffix == ".py":
                modules[name] = self._module(name, ".".join(above), path.read_bytes())
            elif path.suffix == ".so":
                modules.setdefault(name, _Module({ITSELF: OPEN}))
            elif path.suffix == ".pyi" and name in modules:  # it lists what is compiled
                stub, own = self._module(name, ".".join(above), path.read_bytes()), modules[name]
                modules[name] = replace(own, names=stub.names | own.names)
        for name in [each for each in modules if "." in each]:
            while name := name.rpartition(".")[0]:
                modules.setdefault(name, _Module())  # a folder with no __init__.py
        done: dict[str, Names] = {}
        return {name: _with_stars(name, modules, done) for name in modules}

    def _module(self, name: str, package: str, content: bytes) -> _Module:
        key = name, hashlib.sha256(content).digest()
        if key not in self._parsed:
            with_members = not name.startswith(self._without_members)
            self._parsed[key] = _ModuleReader(name, package, with_members).read(content)
        return self._parsed[key]


def _with_stars(name: str, modules: dict[str, _Module], done: dict[str, Names]) -> Names:
    if name in done:
        return done[name]
    own = modules[name]
    done[name], taken = own.names, {}
    is_open = bool(own.names[ITSELF])
    for star in own.stars:
        # What a module with __all__ only uses is not meant for others, and there is much of it.
        if star not in modules or (own.public is not None and not star.startswith(f"{name}.")):
            is_open = True
            continue
        theirs, public = _with_stars(star, modules, done), modules[star].public
        is_open |= public is None and bool(theirs[ITSELF])
        offered = (e for e in theirs if e[:1] not in "_" and "." not in e)
        for each in offered if public is None else public:
            form = theirs.get(each, "")
            taken[each] = form if form.startswith("=") else f"={star}"
    if own.stars:
        explicit = {each: form for each, form in own.names.items() if form or each not in taken}
        done[name] = taken | explicit | {ITSELF: OPEN if is_open and not own.is_lazy else ""}
    return done[name]


class _ModuleReader:
    def __init__(self, name: str, package: str, with_members: bool) -> None:
        self._is_package = name == package
        self._package, self._with_members = package, with_members
        self._module = _Module()
        self._names = self._module.names

    def read(self, content: bytes) -> _Module:
        if not (tree := parsed(content)):  # it is for a newer Python than this one
            return _Module({ITSELF: OPEN})
        is_dynamic = MAKES_NAMES.search(content) or any(
            "__getattr__" in _bound(node) for node in _statements(tree.body)
        )
        is_lazy = bool(is_dynamic and self._is_package and b"\nif TYPE_CHECKING" in content)
        self._module.is_lazy = is_lazy
        self._names[ITSELF] = OPEN if is_dynamic and not is_lazy else ""
        for node in _statements(tree.body, for_type_checkers=is_lazy):
            self._add(node)
        for each in _listed(tree) if is_lazy else ():
            self._names.setdefault(each, "")
        if not self._with_members:
            self._module.names = {name: form for name, form in self._names.items() if form != "="}
        return self._module

    def _add(self, node: ast.stmt) -> None:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self._names[node.name] = _signature(node)
            case ast.ClassDef():
                self._class(node)
            case ast.ImportFrom():
                self._import_from(node)
            case ast.Delete():
                for target in node.targets:
                    self._names.pop(getattr(target, "id", "?"), None)
            case ast.Import():
                self._names |= {e.asname or e.name.partition(".")[0]: "=" for e in node.names}
            case ast.Assign(targets=[ast.Name("__all__")]):
                self._module.public = _strings(node.value)
            case ast.AugAssign(target=ast.Name("__all__")):
                more, public = _strings(node.value), self._module.public
                self._module.public = public + more if public and more else None
            case ast.Expr(ast.Call(ast.Attribute(ast.Name("__all__")))):
                self._module.public = None
            case ast.Expr(ast.Call(args=[ast.Name("__name__"), _, *_])):  # it may add names to it
                self._names[ITSELF] = OPEN
            case _:
                for name in _bound(node):
                    self._names.setdefault(name, "")

    def _import_from(self, node: ast.ImportFrom) -> None:
        source = "." * node.level + (node.module or "")
        with suppress(ImportError):
            source = importlib.util.resolve_name(source, self._package)
        is_own = source.partition(".")[0] == self._package.partition(".")[0]
        for each in node.names:
            if each.name == "*":
                self._module.stars.append(source)
            elif not is_own:
                self._names[each.asname or each.name] = "="
            elif each.asname in (None, each.name):
                self._names[each.name] = f"={source}"
            else:
                self._names[each.asname or ""] = f"={source}:{each.name}"

    def _class(self, node: ast.ClassDef) -> None:
        decorators = (getattr(each, "func", each) for each in node.decorator_list)
        has_fields = "dataclass" in map(last_name, decorators)
        bases = (getattr(e, "value", e) if isinstance(e, ast.Subscript) else e for e in node.bases)
        written = [ast.unparse(each).replace(" ", "") for each in bases]
        if not self._with_members:
            self._names[node.name] = "class ?"
            return
        self._names[node.name] = " ".join(["fields" if has_fields else "class", *written])
        for member in _statements(node.body):
            is_field = has_fields and isinstance(member, ast.AnnAssign)
            form = FIELD if is_field else ""
            if isinstance(member, ast.FunctionDef) and not _is_property(member):
                form = _signature(member)
            for name in _bound(member):
                if name in ("__init__", "__call__", "__getattr__") or not name.startswith("__"):
                    self._names[f"{node.name}.{name}"] = form


def _statements(body: Sequence[ast.stmt], for_type_checkers: bool = False) -> Iterator[ast.stmt]:
    """With those inside conditions, of which any branch may run."""
    for node in body:
        yield node
        if isinstance(node, ast.If | ast.Try | ast.With | ast.For):
            is_dead = isinstance(node, ast.If) and (
                is_main_test(node.test) or (is_never_true(node.test) and not for_type_checkers)
            )
            # A handler's stand-in gives way to what the body imports.
            blocks = [*(e.body for e in getattr(node, "handlers", ())), getattr(node, "orelse", ())]
            blocks += [() if is_dead else node.body, getattr(node, "finalbody", ())]
            for block in blocks:
                yield from _statements(block, for_type_checkers)


def _bound(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return [node.name]
    targets = getattr(node, "targets", None) or filter(None, [getattr(node, "target", None)])
    names = (each for target in targets for each in ast.walk(target) if isinstance(each, ast.Name))
    return [each.id for each in names if isinstance(each.ctx, ast.Store)]


def _is_property(node: ast.FunctionDef) -> bool:
    return any(last_name(each).endswith(("property", "setter")) for each in node.decorator_list)


def _signature(node: ast.FunctionDef | ast.AsyncFunctionDef) -> str:
    arguments, decorators = node.args, (getattr(e, "func", e) for e in node.decorator_list)
    # Such a decorator still takes the parameters after the star by position, and only warns.
    has_star = arguments.kwonlyargs and not any(
        "deprecate_positional" in last_name(e) for e in decorators
    )
    positional = [each.arg for each in (*arguments.posonlyargs, *arguments.args)]
    required = len(positional) - len(arguments.defaults)
    parts = [*positional[:required], *(f"{each}=" for each in positional[required:])]
    parts += ["*" + getattr(arguments.vararg, "arg", "")] if arguments.vararg or has_star else []
    by_name = zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)
    parts += [f"{each.arg}=" if default else each.arg for each, default in by_name]
    parts += [f"**{arguments.kwarg.arg}"] if arguments.kwarg else []
    return f"({','.join(parts[1:] if parts[:1] in (['self'], ['cls']) else parts)})"


def _strings(node: ast.expr) -> list[str] | None:
    items = [getattr(each, "value", None) for each in getattr(node, "elts", [node])]
    is_literal = isinstance(node, ast.List | ast.Tuple) and all(isinstance(e, str) for e in items)
    return list(map(str, items)) if is_literal else None


def _listed(tree: ast.Module) -> Iterator[str]:
    """The names that a lazy package has as strings in lists."""
    for node in ast.walk(tree):
        if isinstance(node, ast.List):
            yield from filter(str.isidentifier, _strings(node) or ())
