"""Every operator of the census's samples, with telling inputs in place of its small whole ones."""

import re
from typing import Dict, Iterator, List

from ..census.samples import samples
from .call import GRADIENT, SEEDED, VALUE, Call
from .templates import CHOICES, with_gradients

FIXED = {
    "i": "order",
    "ij": "orders",
    "mask": "flags.view(3, 3)",
}
# These take the cast of the first input.
SHAPED = {
    "y": "other{}.view(3, 3)",
    "p": "unit{}.view(3, 3)",
    "tri": "definite{}.view(3, 3)",
    "v": "positive{}[:3]",
    "ones": "signs{}[:3]",
    "pair": "weights{}[:2]",
    "wave": "signal{}",
    "batch": "kernel{}[:27].view(3, 3, 3)",
    "heads": "heads{}",
    "seq": "sequence{}[..., :6]",
    "img": "image{}[..., :4, :4]",
    "vol": "volume{}",
    "deep": "images{}",
    "k1": "kernel{}[:8].view(2, 2, 2)",
    "k2": "kernel{}[:16].view(2, 2, 2, 2)",
    "k3": "kernel{}.view(2, 2, 2, 2, 2)",
    "theta": "other{}[:6].view(1, 2, 3)",
    "spectrum": "signal{}[:10].view(5, 2)",
}
CASTS = [*CHOICES["CASTS"].split("|"), ".long()"]
FIRST_INPUTS = [*CHOICES["FLOATS"].split("|"), "definite", "unit", *CHOICES["WHOLE"].split("|")]
FACTORY_DTYPES = ["", ", dtype=torch.float64", ", dtype=torch.int64", ", dtype=torch.float16"]
DRAWS = re.compile(
    r"rand|normal_?$|uniform|bernoulli|exponential|multinomial|poisson$|dropout|gumbel"
)
# What a decomposition makes of NaN or of a singular matrix is noise, where it ends at all.
DECOMPOSES = re.compile(
    r"linalg\.(?!.*norm|cross|vecdot|matmul|multi_dot)|inverse|det$|cholesky|qr|svd|eig|\.lu$"
    r"|solve|lstsq|matrix_(exp|rank)"
)
UNDEFINED = "torch.empty"
METHOD = "torch.Tensor."
WORD = re.compile(r"(?<![\w'.])[a-z]\w*\b(?![=']|,\w)")


def calls() -> Iterator[Call]:
    known = samples()
    for name, signatures in known.items():
        is_twin = name.startswith(METHOD) and name.replace(METHOD, "torch.") in known
        for arguments in signatures if name != UNDEFINED else []:
            variants = _variants(name, arguments.replace('"', "'"), is_twin)
            mode = SEEDED if DRAWS.search(name) else VALUE
            found = (Call(name, mode, _written(name, each)) for each in dict.fromkeys(variants))
            yield from with_gradients(found, None if is_twin or name.endswith("_") else GRADIENT)


def _variants(name: str, arguments: str, is_twin: bool) -> List[str]:
    """A method that is also a function gets few, since both lead to one kernel."""
    if "**made" in arguments:
        return [arguments.replace(", **made", each) for each in FACTORY_DTYPES]
    if DECOMPOSES.search(name):
        usual, firsts = "definite", ["definite", "plain"]
    else:
        usual, firsts = "plain", FIRST_INPUTS
    if is_twin:
        return [
            _filled(arguments, each, "") for each in firsts if each in (usual, "ties", "integers")
        ]
    variants = [_filled(arguments, first, "") for first in firsts]
    variants += [_filled(arguments, usual + cast, cast) for cast in CASTS]
    variants += [_filled(arguments, usual, "", {"x": usual + ".view(3, 3).t()"})]
    variants += [_filled(arguments, "complexes", ".to(torch.complex64)")]
    empty = "empty.view(0, 3)"
    if usual == "plain":
        return [*variants, _filled(arguments, usual, "", {"x": empty, "y": empty})]
    return variants


def _filled(arguments: str, first: str, cast: str, instead: Dict[str, str] = FIXED) -> str:
    sources = {name: source.format(cast) for name, source in SHAPED.items()}
    if first.startswith(("integers", "octets", "flags")):
        sources["y"] = "divisors.view(3, 3)"
    sources.update(FIXED, x=first + ".view(3, 3)")
    sources.update(instead)
    return WORD.sub(lambda word: sources.get(word.group(), word.group()), arguments)


def _written(name: str, arguments: str) -> str:
    if not name.startswith(METHOD):
        return "{}({})".format(name.replace("torch.nn.functional.", "F."), arguments)
    depth = 0
    for at, character in enumerate(arguments + ","):
        depth += (character in "([") - (character in ")]")
        if character == "," and not depth:
            return "{}.{}({})".format(arguments[:at], name[len(METHOD) :], arguments[at + 2 :])
    raise ValueError(arguments)
