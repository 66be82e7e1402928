"""Asks `why` every question that its tables can answer, for the site to look the answers up."""

import json
from collections.abc import Mapping
from functools import lru_cache

from canitorch.answers.census import Census
from canitorch.answers.fixes.fix import Fix
from canitorch.answers.fixes.installing import Install, UserSetup
from canitorch.answers.why import census_errors
from canitorch.answers.why.changed_signatures import explain_every_signature
from canitorch.answers.why.dtype_errors import explain_every_kernel
from canitorch.answers.why.explanation import CensusExplanation, first_of
from canitorch.answers.why.missing_names import explain_attribute
from canitorch.answers.why.name_fixes import with_fixes
from canitorch.answers.why.pasted_setup import FACTS, PastedSetup, setup_of
from canitorch.answers.why.signs.table import Advice, Sign, Slots, all_signs, any_text
from canitorch.core.grouping import Numbered
from canitorch.core.published import Json
from canitorch.site.census.name_changes import KeywordHistories
from canitorch.site.census.parts import FOR_PAGES, Parts
from canitorch.site.templating import in_javascript
from canitorch.subjects.installs.gpu_names import Card


def sign_parts(census: Census) -> Parts:
    signs = all_signs(UserSetup(census))
    for at, sign in enumerate(signs):
        yield f"signs/{at}", _answers(census, sign)
    yield FOR_PAGES, {"signs": list(map(_patterns, signs))}


def name_errors(census: Census, keywords: KeywordHistories) -> Parts:
    yield "keyword-errors", _keyword_errors(census, keywords)
    attributes = {name: explain_attribute(census.names, name) for name in census.names.attributes()}
    yield "attribute-errors", _explanations(attributes)
    signatures = explain_every_signature(census.names).items()
    first = {key: first_of(each) for key, each in signatures}
    yield "signature-errors", _explanations(_fixed(census, first))


def kernel_errors(census: Census) -> Json:
    keyed = {
        " ".join([*kernel, *(["cuda"] if on_cuda else [])]): each
        for kernel, on_cuda, each in explain_every_kernel(census)
    }
    return _explanations(keyed)


def _patterns(sign: Sign) -> Json:
    return {
        "patterns": list(map(in_javascript, sign.patterns())),
        "details": list(map(in_javascript, sign.patterns("details"))),
        "flags": "gi" if sign.ignores_case else "g",
    }


def _answers(census: Census, sign: Sign) -> Json:
    """An answer is the numbers of its texts: the kind, the summary, and two for each fix."""
    questions, alike = list(sign.questions()), sign.alike()
    asked = dict.fromkeys(slot for each in questions for slot in each)
    slots = [*(each for each in FACTS if each in asked), *(e for e in asked if e not in FACTS)]
    texts, answers = Numbered[str | None](), Numbered[tuple[int, ...]]()

    def answer(question: Slots) -> int:
        own = {slot: value for slot, value in question.items() if slot not in FACTS}
        told = _texts(sign.advice(setup_of(census, question), own))
        for slot in alike.keys() & own.keys():
            if alike[slot].get(own[slot], ())[1:]:
                told = [each and each.replace(own[slot], any_text(slot)) for each in told]
        return answers.number(tuple(map(texts.number, told)))

    return {
        "slots": slots,
        "runs": census.installs.releases if sign.row.get("by_runs") else None,
        "alike": {
            slot: {first: " ".join(others) for first, others in groups.items() if others[1:]}
            for slot, groups in alike.items()
        },
        "questions": {"|".join(q.get(slot, "") for slot in slots): answer(q) for q in questions},
        "answers": answers.values,
        "texts": texts.values,
    }


def _texts(advice: Advice | None) -> list[str | None]:
    if not advice:
        return []
    return [advice.kind, advice.summary, *(text for f in advice.fixes for text in _parts(f))]


def _parts(fix: Fix) -> tuple[str, str | None]:
    """In place of its command, an install has what installs.js needs to settle it, as JSON."""
    if not isinstance(fix, Install):
        return fix.what, fix.command
    given = {name: e.capability if isinstance(e, Card) else e for name, e in fix.given.items()}
    return fix.what, _install(
        fix.releases, tuple(given.items()), fix.options, fix.companions, fix.cudas
    )


@lru_cache(maxsize=1024)
def _install(releases: tuple[str, ...], given: tuple[tuple[str, str], ...], *wanted: object) -> str:
    named = dict(zip(("options", "companions", "cudas"), wanted, strict=True))
    return json.dumps({"releases": " ".join(releases), "given": dict(given), **named})


def _keyword_errors(census: Census, keywords: KeywordHistories) -> Json:
    questions = {
        f"{function} {keyword}": (function, keyword)
        for name, changed in keywords.changed.items()
        for function in census_errors.function_as_written(name, name in keywords.classes)
        for keyword in changed
    }
    found = {
        key: census_errors.explain_keyword(census.names, *each) for key, each in questions.items()
    }
    return _explanations(_fixed(census, found))


def _fixed(
    census: Census, found: Mapping[str, CensusExplanation | None]
) -> dict[str, CensusExplanation]:
    setup = PastedSetup(census)
    return {key: with_fixes(census.names, each, setup) for key, each in found.items() if each}


def _explanations(found: Mapping[str, CensusExplanation | None]) -> Json:
    parts = Numbered[object]()

    def numbers(each: CensusExplanation) -> list[int]:
        works = () if each.without_gpu else each.works
        fixes = tuple(map(_parts, each.fixes))
        told = (each.kind, each.name, each.summary, each.device, each.also, works, fixes)
        return list(map(parts.number, told))

    errors = {key: numbers(each) for key, each in found.items() if each}
    return {"errors": errors, "parts": parts.values}
