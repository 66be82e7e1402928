"""Asks `why` every question that its tables can answer, for the site to look the answers up."""

from collections.abc import Iterator, Mapping

from canitorch.census.reading import Census
from canitorch.report.api_tables import KeywordHistories
from canitorch.report.numbering import Numbered
from canitorch.results.document import Json
from canitorch.why import census_errors
from canitorch.why.changed_signatures import explain_every_signature
from canitorch.why.explanation import Explanation
from canitorch.why.missing_names import explain_attribute
from canitorch.why.name_fixes import with_fixes
from canitorch.why.stack_errors import all_signs
from canitorch.why.stack_errors.context import FACTS, Advice, Context
from canitorch.why.stack_errors.signs import Sign, Slots, any_text


def signs_of(census: Census) -> list[Sign]:
    return all_signs(Context.of_facts(census.stack, {})) if census.stack.releases else []


def prepared_answers(census: Census, keywords: KeywordHistories) -> Iterator[tuple[str, Json]]:
    for at, sign in enumerate(signs_of(census)):
        yield f"signs/{at}", _answers(census, sign)
    yield "keyword-errors", _keyword_errors(census, keywords)
    attributes = {name: explain_attribute(census, name) for name in census.attributes()}
    yield "attribute-errors", _explanations(attributes)
    signatures = explain_every_signature(census).items()
    first = {key: census_errors.first_of(each) for key, each in signatures}
    yield "signature-errors", _explanations(_fixed(census, first))
    kernels = census_errors.explain_every_kernel(census)
    keyed = {
        " ".join([*kernel, *(["cuda"] if on_cuda else [])]): each
        for kernel, on_cuda, each in kernels
    }
    yield "kernel-errors", _explanations(keyed)


def _answers(census: Census, sign: Sign) -> Json:
    """An answer is the numbers of its texts: the kind, the summary, and two for each fix."""
    questions, alike = list(sign.questions()), sign.alike()
    asked = dict.fromkeys(slot for each in questions for slot in each)
    slots = [*(each for each in FACTS if each in asked), *(e for e in asked if e not in FACTS)]
    texts, answers = Numbered[str | None](), Numbered[tuple[int, ...]]()

    def answer(question: Slots) -> int:
        own = {slot: value for slot, value in question.items() if slot not in FACTS}
        told = _texts(sign.explain(Context.of_facts(census.stack, question), **own))
        for slot in alike.keys() & own.keys():
            if alike[slot].get(own[slot], ())[1:]:
                told = [each and each.replace(own[slot], any_text(slot)) for each in told]
        return answers.number(tuple(map(texts.number, told)))

    return {
        "slots": slots,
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
    return [advice.kind, advice.summary, *(t for f in advice.fixes for t in (f.what, f.command))]


def _keyword_errors(census: Census, keywords: KeywordHistories) -> Json:
    questions = {
        f"{function} {keyword}": (function, keyword)
        for name, changed in keywords.changed.items()
        for function in census_errors.function_as_written(name, name in keywords.classes)
        for keyword in changed
    }
    found = {key: census_errors.explain_keyword(census, *each) for key, each in questions.items()}
    return _explanations(_fixed(census, found))


def _fixed(census: Census, found: Mapping[str, Explanation | None]) -> dict[str, Explanation]:
    context = Context.of_facts(census.stack, {})
    return {key: with_fixes(census, each, context) for key, each in found.items() if each}


def _explanations(found: Mapping[str, Explanation | None]) -> Json:
    parts = Numbered[object]()

    def numbers(each: Explanation) -> list[int]:
        works = () if each.without_gpu else each.works
        fixes = tuple((fix.what, fix.command) for fix in each.fixes)
        told = (each.kind, each.name, each.summary, each.device, each.also, works, fixes)
        return list(map(parts.number, told))

    errors = {key: numbers(each) for key, each in found.items() if each}
    return {"errors": errors, "parts": parts.values}
