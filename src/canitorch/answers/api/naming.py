"""From a name as people write it to the one that the census has."""

import difflib
import re

from canitorch.core.errors import BadInput
from canitorch.core.grouping import grouped
from canitorch.subjects.names.reading import NameCensus
from canitorch.subjects.names.resolving import State

MAX_NAME = 200
MAX_SUGGESTIONS = 5
LEAST_LIKENESS = 0.75
USUAL_ALIASES = {"F": "torch.nn.functional", "dist": "torch.distributed", "th": "torch"}
# Where a name that does not start with `torch` is looked for, in this order.
USUAL_OWNERS = ("", ".nn", ".nn.functional", ".Tensor", ".optim", ".utils", ".utils.data")
USUAL_COMPANION_OWNERS = ("torchvision", "torchvision.transforms", "torchaudio")


def is_name(text: str) -> bool:
    return len(text) <= MAX_NAME and bool(re.fullmatch(r"\w+(\.\w+)*", text, re.ASCII))


def full_name(census: NameCensus, written: str) -> str:
    """`F.gelu`, `nn.SiLU()` or `Tensor.mT` in full. Raises BadInput, with near names."""
    name = written.strip().removesuffix("()").removeprefix(".")
    if not is_name(name):
        raise BadInput(f"'{written[:MAX_NAME]}' is no name", "Write it like F.gelu or Tensor.mT.")
    if not census.releases:
        raise BadInput("this store holds no census", "Take one with `canitorch census`.")
    first, dot, rest = name.partition(".")
    name = (USUAL_ALIASES.get(first, first) if dot else first) + dot + rest
    is_full = name.partition(".")[0] in census.packages
    for each in [name] if is_full else [f"{owner}.{name}" for owner in usual_owners(census)]:
        if _may_exist(census, each):
            return each
    near = _near_names(census, name)
    if not is_full and len(exact := [each for each in near if each.endswith(f".{name}")]) == 1:
        return exact[0]
    hint = f"Did you mean {', '.join(near)}?" if near else "Check its spelling."
    if takers := census.names_with_option(name):
        hint = f"It is a keyword of {', '.join(sorted(takers, key=len)[:MAX_SUGGESTIONS])}."
    raise BadInput(f"no measured release has '{name}'", hint)


def usual_owners(census: NameCensus) -> list[str]:
    owners = [*(f"torch{owner}" for owner in USUAL_OWNERS), *USUAL_COMPANION_OWNERS]
    return [each for each in owners if any(n.works for n in census.history(each).values())]


def _may_exist(census: NameCensus, name: str) -> bool:
    """Some release has it, none could be asked, or the newest could not import its module."""
    history = list(census.history(name).values())
    seen = any(each.works or each.only_raises for each in history)
    is_unopened = history[-1].state is State.UNKNOWN and history[-1].kind == "module"
    return seen or is_unopened or all(each.state is not State.MISSING for each in history)


def _near_names(census: NameCensus, name: str) -> list[str]:
    by_ending = grouped((last.lower(), n) for last, on in census.by_last_part.items() for n in on)
    owner, _, ending = name.rpartition(".")
    endings = difflib.get_close_matches(ending.lower(), by_ending, MAX_SUGGESTIONS, LEAST_LIKENESS)

    def distance(each: str) -> tuple[bool, int, int, str]:
        own, _, last = each.rpartition(".")
        is_elsewhere = last != ending and not own.endswith(owner)
        return is_elsewhere, endings.index(last.lower()), each.count("."), each

    return sorted((n for each in endings for n in by_ending[each]), key=distance)[:MAX_SUGGESTIONS]
