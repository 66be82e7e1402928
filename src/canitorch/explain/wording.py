"""Explanations in words, as Markdown and as JSON."""

from collections.abc import Iterator, Sequence

from canitorch.common.text import code_span, counted
from canitorch.explain.explaining import Cause, Explanation
from canitorch.explain.places import Place
from canitorch.lookup.values.findings import short_name
from canitorch.results.document import Json

NOTHING_TO_EXPLAIN = "Nothing to explain: no two releases run it and print something different."
KINDS = {
    "random stream": "another random stream",
    "default": "a changed default",
    "dtype": "another dtype",
    "value": "another value",
    "gradient": "another gradient",
    "rounding": "rounding that grows",
}
RELATED = {
    "made_at": "Made at",
    "called_from": "Called from",
    "backward": "In the backward pass of",
    "shows_at": "It first matters at",
}


def title_of(explanation: Explanation) -> str:
    causes = explanation.causes
    found = counted(len(causes), "cause") if causes else "no cause found"
    return f"From {explanation.before} to {explanation.after}: {found}"


def details_of(cause: Cause, explanation: Explanation) -> Iterator[str]:
    times = f", in {cause.times:,} calls. In the first" if cause.times > 1 and cause.size else ""
    size = _size(cause.size)
    source = f"{'in' if cause.kind in ('default', 'rounding') else 'from'} {short_name(cause.name)}"
    yield f"{KINDS[cause.kind].capitalize()} {source}{times}{size and ': '}{size}."
    if default := cause.default:
        was = f"was {default['was']}" if default["was"] else f"is not in {explanation.before}"
        yield (
            f"`{default['name']}` {was}, and defaults to {default['is']} on {explanation.after}. "
            f"Pass {default['name']}={default['restores']} there for {explanation.before}'s result."
        )
    for name, place in cause.related.items():
        later = f" ({_size(cause.later_size)})" if name == "shows_at" and cause.later_size else ""
        yield f"{RELATED[name]} {place}: {place.code}{later}"
    if cause.among:
        yield f"It comes from one of: {', '.join(map(str, cause.among))}."
    if cause.in_workers:
        yield "Worker processes are not traced. To look inside, set num_workers=0."
    commands = [f"canitorch values {cause.finding}"] if cause.finding else []
    if cause.case:
        commands.append(f"canitorch show {cause.case}")
    if commands:
        yield f"See: {'; '.join(commands)}"


def _size(size: Json) -> str:
    parts = []
    if growth := size.get("grows_to"):
        return (
            f"it starts here as a relative difference of {size['relative']:.0e}, and reaches "
            f"{growth['relative']:.1g} within {counted(growth['call'], 'call')}"
        )
    if "dtypes" in size:
        parts.append("{} became {}".format(*size["dtypes"]))
    if "shapes" in size:
        parts.append("shape {} became {}".format(*map(tuple, size["shapes"])))
    elif "largest" in size:
        share = (
            f"{size['differing']:,} of {size['of']:,} values differ, the furthest "
            if size["of"] > 1
            else ""
        )
        parts.append(share + "from {} to {}".format(*size["largest"]))
    elif "relative" in size:
        parts.append(f"a relative difference of about {size['relative']:.0e}")
    return "; ".join(parts)


def closing_of(explanation: Explanation) -> list[str]:
    these = "these results" if len(explanation.causes) > 1 else "this result"
    if any(each.kind == "rounding" for each in explanation.causes):
        proof = "No call that was compared differs by more than rounding."
        return [proof, *explanation.remarks]
    proof = (
        f"With {these} and any rounding taken from {explanation.before}, {explanation.after} "
        "prints the same."
    )
    return [proof, *explanation.remarks] if explanation.is_complete else list(explanation.remarks)


def explanations_markdown(explanations: Sequence[Explanation]) -> str:
    parts = []
    for each in explanations:
        items = [
            f"- {code_span(str(cause.place))}: {code_span(cause.place.code)}"
            + "".join(f"\n  - {code_span(line)}" for line in details_of(cause, each))
            for cause in each.causes
        ]
        parts += [f"**{title_of(each)}**", "\n".join(items), *map(code_span, closing_of(each))]
    return "\n\n".join(filter(None, parts)) or NOTHING_TO_EXPLAIN


def explanations_document(explanations: Sequence[Explanation]) -> Json:
    return {
        "explanations": [
            {"before": each.before, "after": each.after, **_cause_document(cause)}
            for each in explanations
            for cause in each.causes
        ],
        "traces": [
            {
                "before": each.before,
                "after": each.after,
                "complete": each.is_complete,
                "stopped": each.stopped,
                "remarks": list(each.remarks),
            }
            for each in explanations
        ],
    }


def _cause_document(cause: Cause) -> Json:
    return {
        "file": cause.place.file,
        "line": cause.place.line,
        "call": cause.place.code,
        "name": cause.name,
        "kind": cause.kind,
        "times": cause.times,
        "difference": cause.size,
        "default": cause.default,
        **{name: _place_document(cause.related.get(name)) for name in RELATED},
        "among": list(map(_place_document, cause.among)),
        "finding": cause.finding,
        "case": cause.case,
    }


def _place_document(place: Place | None) -> Json | None:
    return vars(place) if place else None
