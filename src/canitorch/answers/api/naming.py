"""From a name as people write it to the one that the census has."""

import difflib

from canitorch.answers.api.spelling import MAX_NAME, SPELLINGS, forms_of
from canitorch.core.errors import BadInput
from canitorch.core.grouping import grouped
from canitorch.subjects.names.reading import NameCensus
from canitorch.subjects.names.resolving import State

MAX_SUGGESTIONS = 5
LEAST_LIKENESS = 0.75


def full_name(census: NameCensus, written: str) -> str:
    """`F.gelu`, `nn.SiLU()` or `Tensor.mT` in full. Raises BadInput, with near names."""
    if not (forms := forms_of(written)):
        raise BadInput(f"'{written[:MAX_NAME]}' is no name", "Write it like F.gelu or Tensor.mT.")
    if not census.releases:
        raise BadInput("this store holds no census", "Take one with `canitorch census`.")
    for name in forms:
        is_full = name.partition(".")[0] in census.packages
        for each in [name] if is_full else [f"{owner}.{name}" for owner in usual_owners(census)]:
            if _may_exist(census, each):
                return each
    for name in [] if census.names_with_option(forms[0]) else forms:  # a keyword comes first
        near = _near_names(census, name)
        if len(exact := [each for each in near if each.endswith(f".{name}")]) == 1:
            return exact[0]
    near = _near_names(census, forms[0])
    hint = f"Did you mean {', '.join(near)}?" if near else "Check its spelling."
    raise BadInput(f"no measured release has '{forms[0]}'", hint)


def usual_owners(census: NameCensus) -> list[str]:
    return [each for each in SPELLINGS["owners"] if census.working(each)]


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
