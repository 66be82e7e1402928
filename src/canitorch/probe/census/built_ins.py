"""The signatures of functions written in C++, which `inspect` cannot see.

torch's argument parser is built from lines such as "sum(Tensor input, *, ScalarType dtype=None)",
and they stand as text in its library, on every release. A call that no signature can take tells
which of the lines belong to which function.
"""

import ast
import os
import re
from collections import defaultdict
from contextlib import suppress
from typing import Any, Dict, List, NamedTuple, Tuple

import torch

from ..events import Json
from .batches import run_batch

NAMESPACES = ["_VariableFunctions", "_nn", "_fft", "_linalg", "_special", "_sparse", "_nested"]
TOO_MANY = 40
NUMPY_SPELLINGS = {
    "dim": ["axis"],
    "keepdim": ["keepdims"],
    "input": ["x", "a", "x1"],
    "other": ["x2"],
}
LINE = re.compile(rb"[\0-\x1f\x7f-\xff](\w+)\(([ -~]*)\)(\|deprecated|\|hidden)?(?=\0)")
PARAMETER = re.compile(r"\*|[\w:<>\[\]?,*]+ (\w+)(?:=(.+))?")
Key = int  # the id of a built-in, which is the same in every fork


class Line(NamedTuple):
    function: str
    parameters: Tuple[str, ...]
    hidden: bool

    @property
    def names(self) -> List[str]:
        return [each.partition("=")[0] for each in self.parameters if each != "*"]

    @property
    def positional(self) -> int:
        return (*self.parameters, "*").index("*")


def measure() -> Dict[Key, Json]:
    """The `signatures` and `tolerated` of each built-in for which they can be known."""
    functions = _built_ins()
    lines = _lines_by_ending()
    refusals = run_batch(functions, _refusal)
    found = [_arguments(each.get("refusal", ""), lines) for each in refusals]
    return {id(function): each for function, each in zip(functions, found) if each}


def _built_ins() -> List[Any]:
    owners = [getattr(torch._C, name) for name in NAMESPACES if hasattr(torch._C, name)]
    found = [getattr(owner, name) for owner in owners for name in dir(owner) if name[:2] != "__"]
    methods = vars(torch.Tensor.__mro__[-2])
    found += [each for name, each in sorted(methods.items()) if not name.startswith("_")]
    return [each for each in found if callable(each) and not isinstance(each, type)]


def _refusal(function: Any) -> Json:
    is_method = hasattr(function, "__objclass__")
    try:
        function(*[torch.ones(1)] * is_method, *[object()] * TOO_MANY)
    except TypeError as error:
        return {"refusal": str(error)}
    except Exception:
        pass
    return {}


def _arguments(refusal: str, lines: Dict[str, List[Line]]) -> Json:
    if re.match(r"[\w.]+\(\) takes no arguments", refusal):
        return {"signatures": [[]]}
    named = re.match(r"(\w+)\(\)", refusal)
    if not named:
        return {}
    # The linker stores a line only once if it is the end of another: "sum(...)" of "nansum(...)".
    candidates = lines.get(named.group(1), [])
    own = [line for line in candidates if line.function == named.group(1)]
    shown, doubtful = _fitting(refusal, own, candidates)
    if not shown:
        return {}
    doubtful += [line for line in candidates if line.hidden]
    keywords = {name for line in shown for name in line.names}
    possible = keywords.union(*(line.names for line in doubtful))
    possible.update(*(NUMPY_SPELLINGS.get(name, []) for name in list(possible)))
    signatures = sorted({line.parameters for line in shown}, key=lambda each: (len(each), each))
    return {"signatures": signatures, "tolerated": sorted(possible - keywords)}


def _fitting(
    refusal: str, own: List[Line], candidates: List[Line]
) -> Tuple[List[Line], List[Line]]:
    """The lines that the parser spoke of, and others that it may have meant."""
    if "invalid combination of arguments" in refusal:
        shown = []
        for listed in re.findall(r"\((.*)\)", refusal.partition("but expected")[2]):
            names = _listed_names(listed)
            same = [line for line in own + candidates if line.names == names and not line.hidden]
            if not same:
                return [], []
            shown += [line for line in same if line in own] or same[:1]
        return shown, []
    counted = re.search(r"takes (?:from \d+ to )?(\d+) positional", refusal)
    # A lone list of sizes may be spread over any number of arguments, so those are not counted.
    positional = int(counted.group(1)) if counted else 1
    same = [line for line in candidates if line.positional == positional and not line.hidden]
    shown = [line for line in same if line in own]
    if shown or not same:
        return shown, same
    common = tuple(p for p in same[0].parameters if all(p in line.parameters for line in same))
    return [same[0]._replace(parameters=common)] if common or len(same) == 1 else [], same


def _listed_names(listed: str) -> List[str]:
    return [each.partition(" = ")[0].split()[-1] for each in _split(listed) if each != "*"]


def _lines_by_ending() -> Dict[str, List[Line]]:
    lines = defaultdict(list)
    for function, parameters, hidden in sorted(set(LINE.findall(_parser_library()))):
        parsed = [PARAMETER.fullmatch(each) for each in _split(parameters.decode())]
        if all(parsed):
            line = Line(function.decode(), tuple(map(_parameter, parsed)), bool(hidden))
            for start in range(len(line.function)):
                lines[line.function[start:]].append(line)
    return lines


def _parser_library() -> bytes:
    path = os.path.join(os.path.dirname(torch.__file__), "lib", "libtorch_python.so")
    with open(path if os.path.exists(path) else torch._C.__file__, "rb") as file:
        return file.read()


def _split(parameters: str) -> List[str]:
    return [each for each in re.split(r", (?![^\[{(]*[\]})])", parameters) if each]


def _parameter(found: Any) -> str:
    name, default = found.groups()
    if default is None:
        return str(name or "*")
    with suppress(ValueError, SyntaxError):  # spelt as Python would, so that only news differs
        default = repr(ast.literal_eval(default.replace("{", "[").replace("}", "]")))
    return "{}={}".format(name, "None" if default.endswith("nullopt") else default)
