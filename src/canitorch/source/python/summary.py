"""All that is kept of a file: plain data, which can be cached and needs no syntax tree.

Most of it is tuples, since empty ones take no memory.
"""

from typing import NamedTuple

from msgspec import Struct

from canitorch.source.files import Skipped
from canitorch.source.matching import Found
from canitorch.source.python.outline import CallArguments, Key, Reach

Sign = str | int  # of a guard. Words are shared by all files; numbers begin with the file's gates
NO_GATE = -1


class Use(NamedTuple):
    """What a line asks of torch."""

    name: str
    module: str | None = None  # what an import statement must find
    bound: str | None = None  # the part that an earlier line answers for
    owner: str | None = None  # for a member of a value, that value's class
    call: CallArguments | None = None


class Line(Struct, array_like=True, gc=False):
    cell: int
    number: int
    runner: Key  # a function or module
    gate: int
    columns: tuple[int, int]
    is_guessed: bool = False


class Question(Struct, array_like=True, gc=False):
    """A test that may be about torch: all or any of its parts, or else one test."""

    needs_all: bool = False
    parts: "tuple[Question, ...]" = ()
    signs: tuple[Sign, ...] = ()
    reach: tuple[
        Reach, ...
    ] = ()  # by release, if one of the signs is a guard. Empty: it is not plain


class GateRow(Struct, array_like=True, gc=False):
    parent: int
    own: Reach
    limit: Reach
    at: tuple[int, int] | None  # its cell and line
    in_main_block: bool
    catches: tuple[str, ...]
    asks_for: tuple[str, ...]
    exits: tuple[int, ...]
    question: Question | None


class Calls(Struct, array_like=True, gc=False):
    """What one function or module refers to behind one gate."""

    runner: Key
    gate: int
    surely: tuple[Key, ...]
    perhaps: tuple[Key, ...]
    through_self: tuple[Key, ...]  # sure, unless a subclass has its own
    methods: tuple[str, ...]  # names, on unknown values


class Definition(Struct, array_like=True, gc=False):
    key: Key
    parent: Key
    is_local: bool  # inside a function
    run_with_it: tuple[Key, ...] = ()  # of a class
    methods: tuple[tuple[str, Key], ...] = ()


class Foreign(Struct, array_like=True, gc=False):
    """A name of another package. `.name` is a method of unittest's."""

    name: str
    cell: int
    line: int
    is_sure_import: bool  # at the top of the file, under no condition
    catches: tuple[str, ...]


class Fit(Struct, array_like=True, gc=False):
    """Code that fits the pattern of a rule."""

    rule: int
    line: Line
    found: Found
    code: str
    forms: list[str]  # of its replacement
    rests_on_default_dtype: bool


class Summary(Struct, array_like=True, gc=False):
    skipped: list[Skipped]
    rests_on: list[str] = []  # the other files that were looked into
    lines: int | None = None  # None: nothing of it could be read
    has_main_block: bool = False
    only_defines: bool = True
    gates: list[GateRow] = []
    leads_to: dict[Sign, tuple[Sign, ...]] = {}
    definitions: list[Definition] = []
    calls: list[Calls] = []
    imports: set[str] = set()  # the checked files that its import statements run
    overrides: set[Key] = set()
    uses: list[tuple[Use, list[Line]]] = []
    foreign: list[Foreign] = []
    fits: list[Fit] = []
    beside: set[tuple[str, bool, bool]] = set()  # the code, whether it is guessed, and as in a fit
    set_attributes: set[str] = set()
    patched: set[str] = set()  # the names that it puts into torch
