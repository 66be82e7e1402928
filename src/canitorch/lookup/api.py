"""The history of one name: its releases, its arguments and its dtypes."""

import difflib
import re

from canitorch.census.model import DTYPES
from canitorch.census.names import UNKNOWN_DEFAULT, Signatures, State
from canitorch.census.reading import Census
from canitorch.census.values import StoredValues
from canitorch.common.errors import BadInput
from canitorch.common.grouping import grouped
from canitorch.lookup.values.findings import finding_document, findings_about
from canitorch.matrix.model import WITHOUT_GPU, Device, Target
from canitorch.results.document import Json

MAX_NAME = 200
MAX_SUGGESTIONS = 5
LEAST_LIKENESS = 0.75
USUAL_ALIASES = {"F": "torch.nn.functional", "dist": "torch.distributed", "th": "torch"}
# Where a name that does not start with `torch` is looked for, in this order.
USUAL_OWNERS = ("", ".nn", ".nn.functional", ".Tensor", ".optim", ".utils", ".utils.data")
USUAL_COMPANION_OWNERS = ("torchvision", "torchvision.transforms", "torchaudio")


def full_name(census: Census, written: str) -> str:
    """`F.gelu`, `nn.SiLU()` or `Tensor.mT` in full. Raises BadInput, with near names."""
    name = written.strip().removesuffix("()").removeprefix(".")
    if len(name) > MAX_NAME or not re.fullmatch(r"\w+(\.\w+)*", name, re.ASCII):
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


def usual_owners(census: Census) -> list[str]:
    owners = [*(f"torch{owner}" for owner in USUAL_OWNERS), *USUAL_COMPANION_OWNERS]
    return [each for each in owners if any(n.works for n in census.history(each).values())]


def api_document(census: Census, name: str, device: Device) -> Json:
    """What `api --json` prints. On CUDA, a release counts only if a GPU has run its census."""
    history = {torch: census.lookup(name, torch) for torch in census.known}
    on_device = census.operator_releases(device)
    judged = [t for t in on_device if history[t].state is not State.UNKNOWN]
    sampled = _sampled_name(census, name, device)
    hosted = _sampled_name(census, name, WITHOUT_GPU) if device == "cuda" else None
    # Inside a module that could not be imported, the kind that is known is the module's.
    opened = [e for e in history.values() if e.state is not State.UNKNOWN or e.home == name]
    states = grouped(((each.state, each.message), torch) for torch, each in history.items())
    return {
        "name": name,
        "kind": next((each.kind for each in reversed(opened) if each.kind), None),
        "device": device,
        "releases": [torch for torch in judged if history[torch].works],
        "unmeasured": [torch for torch in census.known if torch not in judged],
        "states": [
            {"state": state, "message": message, "releases": releases}
            for (state, message), releases in states.items()
        ],
        "versions": {t: v for t in census.known if (v := census.version_of(name, t))},
        "needs_import": [t for t, each in history.items() if each.works and each.needs_import],
        "arguments": _arguments({t: each.arguments for t, each in history.items() if each.works}),
        "calls": _calls(census, sampled, device) if sampled else [],
        **(
            {"without_gpu": _without_gpu(census, hosted) if hosted else {}}
            if device == "cuda"
            else {}
        ),
        "value_changes": _value_changes(census, name) if device == "cpu" else [],
        "other_builds": {t: census.lookup(name, t).state for t in census.other_builds(device)},
    }


def _value_changes(census: Census, name: str) -> list[Json]:
    homes = {each.home for each in census.history(name).values() if each.home}
    findings = findings_about(StoredValues(census.matrix, census.stores), {name, *homes})
    return list(map(finding_document, findings))


def _may_exist(census: Census, name: str) -> bool:
    """Some release has it, none could be asked, or the newest could not import its module."""
    history = list(census.history(name).values())
    seen = any(each.works or each.only_raises for each in history)
    is_unopened = history[-1].state is State.UNKNOWN and history[-1].kind == "module"
    return seen or is_unopened or all(each.state is not State.MISSING for each in history)


def _near_names(census: Census, name: str) -> list[str]:
    by_ending = grouped((last.lower(), n) for last, on in census.by_last_part.items() for n in on)
    owner, _, ending = name.rpartition(".")
    endings = difflib.get_close_matches(ending.lower(), by_ending, MAX_SUGGESTIONS, LEAST_LIKENESS)

    def distance(each: str) -> tuple[bool, int, int, str]:
        own, _, last = each.rpartition(".")
        is_elsewhere = last != ending and not own.endswith(owner)
        return is_elsewhere, endings.index(last.lower()), each.count("."), each

    return sorted((n for each in endings for n in by_ending[each]), key=distance)[:MAX_SUGGESTIONS]


def _arguments(by_release: dict[str, Signatures | None]) -> Json:
    known = {torch: each for torch, each in by_release.items() if each}
    newest_first = list(reversed(known.values()))
    keywords = dict.fromkeys(keyword for each in newest_first for keyword in each.defaults)
    return {
        "unknown": [torch for torch in by_release if torch not in known],
        "any_keyword": [torch for torch, each in known.items() if each.takes_any_keyword],
        "signatures": [
            {"signatures": [", ".join(each) for each in signatures], "releases": releases}
            for signatures, releases in grouped((s.signatures, t) for t, s in known.items()).items()
        ],
        "keywords": [_keyword(keyword, known) for keyword in keywords],
    }


def _keyword(keyword: str, known: dict[str, Signatures]) -> Json:
    taken = [torch for torch, each in known.items() if each.accepts(keyword)]
    defaults = grouped((known[torch].defaults[keyword], torch) for torch in taken)
    return {
        "name": keyword,
        "releases": taken,
        "refused": [torch for torch, each in known.items() if each.accepts(keyword) is False],
        "defaults": [{"default": each, "releases": where} for each, where in defaults.items()],
        "default_changed": len(defaults.keys() - {UNKNOWN_DEFAULT}) > 1,
    }


def _without_gpu(census: Census, name: str) -> Json:
    """By dtype. A release that a GPU has run is left to that GPU."""
    found: Json = {}
    for dtype in DTYPES:
        calls = census.host_calls(name, dtype).items()
        forward = grouped((each.status, torch) for torch, each in calls)
        backward = grouped((each.backward, torch) for torch, each in calls)
        found[dtype] = {
            "accepts": forward.get("works", []),
            "refuses": forward.get("fails", []),
            "unknown": forward.get("unknown", []),
            "backward_accepts": backward.get("works", []),
            "backward_refuses": backward.get("fails", []),
            "message": {e.status: e.message for _, e in calls}.get("fails"),
        }
    return found


def _sampled_name(census: Census, name: str, device: Target) -> str | None:
    """The name itself, or one that is the same object wherever either works."""
    ending = "." + name.rpartition(".")[2]
    namesakes = [each for each in census.operators(device) if each.endswith(ending)]
    if name in namesakes:
        return name

    def homes(each: str) -> list[str | None]:
        return [found.home for found in census.history(each).values()]

    return next((each for each in namesakes if homes(each) == homes(name)), None)


def _calls(census: Census, name: str, device: Device) -> list[Json]:
    calls, releases = [], census.operator_releases(device)
    for dtype in DTYPES:
        found = grouped((census.operator(name, dtype, t, device), t) for t in releases)
        calls += [{"dtype": dtype, **vars(each), "releases": ts} for each, ts in found.items()]
    return calls
