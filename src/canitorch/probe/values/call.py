"""One call, its key in the table, and the statements that make it."""

import re
from functools import lru_cache
from typing import List, NamedTuple, Tuple

from .definitions import FLOATS, MODULES, STATEMENTS

VALUE, SEEDED, GRADIENT = "value", "seeded", "gradient"
VARIABLE = re.compile(r"(?<![\w.'])[A-Za-z_]\w*\b(?!=[^=])")
# Unequal weights, since the plain sum of a softmax or a normalisation has no gradient.
BACKWARD = [
    "output = output[0] if isinstance(output, (tuple, list)) else output",
    "output.backward(torch.linspace(1, 2, output.numel()).view_as(output).type_as(output))",
]
ELEMENTWISE = "gradient-of-sum"
POSITION = {name: at for at, name in enumerate(STATEMENTS)}


class Call(NamedTuple):
    name: str  # in full: torch.nn.functional.gelu
    mode: str
    expression: str  # with no double quote or backslash, which a row's key cannot hold

    @property
    def key(self) -> str:
        return " ".join(self)

    @property
    def is_gradient(self) -> bool:
        return self.mode in (GRADIENT, ELEMENTWISE)

    @property
    def inputs(self) -> List[str]:
        """The definitions that it names itself, in its own order."""
        return list(_named_in(self.expression))

    @property
    def differentiated(self) -> List[str]:
        return [name for name in _named_in(self.expression) if name in FLOATS]

    def definitions(self) -> List[str]:
        """Imports first, and each before its use."""
        needed = {"torch", *(each for name in self.inputs for each in _with_needs(name))}
        if self.mode == SEEDED and "transforms" in needed:
            needed.add("random")
        return [STATEMENTS[name] for name in sorted(needed, key=POSITION.__getitem__)]

    def statements(self) -> List[str]:
        """They leave what is recorded in `result`."""
        if self.mode == SEEDED:
            uses_random = "transforms" in self.inputs  # older torchvision draws from Python's
            seeds = (["random.seed(0)"] if uses_random else []) + ["torch.manual_seed(0)"]
            return [*seeds, "result = " + self.expression]
        if not self.is_gradient:
            return ["result = " + self.expression]
        leaves = self.differentiated
        backward = ["output = " + self.expression, *BACKWARD]
        return [
            *(name + ".requires_grad_()" for name in leaves),
            *(backward if self.mode == GRADIENT else [_summed(self.expression) + ".backward()"]),
            "result = " + ", ".join(name + ".grad" for name in leaves),
        ]


def from_key(key: str) -> Call:
    return Call(*key.split(" ", 2))


def _summed(expression: str) -> str:
    has_operator = " " in re.sub(r"\(.*\)", "", expression) or expression.startswith("-")
    return ("({}).sum()" if has_operator else "{}.sum()").format(expression)


@lru_cache(maxsize=None)
def _named_in(source: str) -> Tuple[str, ...]:
    return tuple(dict.fromkeys(name for name in VARIABLE.findall(source) if name in STATEMENTS))


@lru_cache(maxsize=None)
def _with_needs(name: str) -> Tuple[str, ...]:
    others = [] if name in MODULES else [n for n in _named_in(STATEMENTS[name]) if n != name]
    if STATEMENTS[name].startswith("def "):  # its variables may be named like inputs
        others = [n for n in others if n in MODULES or STATEMENTS[n].startswith("def ")]
    return (name, *(each for other in others for each in _with_needs(other)))
