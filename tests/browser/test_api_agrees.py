"""What the pages of the API show, held against `api`."""

import random

import pytest
from asking import ask, differences, lines_of
from settled import settled_project

from canitorch.answers.api.answer import ask_api
from canitorch.answers.api.keyword import KeywordAnswer
from canitorch.answers.census import load_census
from canitorch.core.errors import BadInput
from canitorch.core.releases import fold
from canitorch.subjects.operators.model import DTYPES

pytestmark = pytest.mark.slow

TYPED = """
torch.amp.autocast .mT torch.amp.GradScaler torch.func.vmap dist.all_reduce F.gelu nn.SiLU() th.mm
nn.Linear.to_empty nn.Parameter.mT torch._six torch.os.path Adam transforms.Resize GradScaler
torch.laod nn.Conv2D F.softmx torch.nothing_like_it constructor torch.nn.functional.torch.mm
torch.utils.tensorboard.SummaryWriter F.sdpa @torch.compile @torch.no_grad() zero_grad DDP
weights_only enable_gqa= dim= torch.load(path,weights_only=True) F.sdpa(enable_gqa=) nothing=
""".split()
TYPED += ["from torch.nn import RMSNorm", "import torch.fft", "matrix multiplication", "layer norm"]
TYPED += ["linalg solve", "data loader", "cönv2d", "no such thing"]
READ = """({
    near: texts("#hits > .names a").slice(0, 5),
    cards: all(".name").map(card => ({
        name: text(card.querySelector("b")),
        strips: all("summary > .strip", card).map(strip => texts(":scope > :not(.not-run)", strip)),
        keywords: all(".arguments tbody tr", card).map(({ cells }) =>
            [cells[0].firstChild.textContent, text(cells[1]), cells[0].children.length > 0]),
        has_dtypes: texts("h2", card).includes("Forward pass on CPU"),
        values: all(".finding", card).map(each => [each.id, ...texts("dt, dd", each)]),
    })),
})"""
WORDS = {"missing": "not yet"}


@pytest.fixture(scope="module")
def census():
    return load_census(settled_project())


def sampled_names(census):
    """Public names, stored aliases and private names, then as people write and mistype them."""
    pick, operators = random.Random(21).sample, census.operators.names("cpu")
    public = [name for each in census.names.packages for name in census.names.public_names(each)]
    others = sorted(set(census.names.names()) - set(public))
    mistyped = [name[:-2] + name[-1] for name in pick(operators, 6)]
    shortened = [
        e.removeprefix("torch.").replace("nn.functional", "F") for e in pick(operators, 30)
    ]
    keywords = [f"{each}=" for each in pick(sorted(census.names.options()), 12)]
    return [*pick(public, 80), *pick(others, 45), *shortened, *mistyped, *keywords, *TYPED]


def strip(census, word_of):
    return [f"{run.label} {run.value}" for run in fold(census.known, word_of) if run.value]


def strip_of_keyword(census, name, keyword):
    def word(torch):
        words = {"taken": keyword.releases, "refused": keyword.refused}
        gone = "no such name" if census.names.lookup(name, torch).gone else None
        return next((word for word, on in words.items() if torch in on), gone)

    return strip(census, word)


def card_of(census, answer):
    states = {t: WORDS.get(e.state, e.state) for e in answer.states for t in e.releases}
    keywords = answer.arguments.keywords if answer.kind in ("function", "class") else []
    asked = [strip_of_keyword(census, answer.name, e) for e in keywords if e.name in answer.asked]
    return {
        "name": answer.name,
        "strips": asked or [strip(census, lambda t: states[t] != "unknown" and states[t])],
        "keywords": [
            [each.name, census.names.describe(answer.name, each.releases), each.default_changed]
            for each in keywords
        ],
        "has_dtypes": bool(answer.calls),
        "values": [[e.id, e.before, e.was, e.after, e.is_] for e in answer.value_changes],
    }


def said_by_api(census, written):
    try:
        answer = ask_api(settled_project(), written, "cpu")
    except BadInput as error:
        near = error.next_step.removeprefix("Did you mean ").removesuffix("?")
        return {"near": near.split(", ") if "mean" in error.next_step else [], "cards": []}
    if not isinstance(answer, KeywordAnswer):
        return {"near": [], "cards": [card_of(census, answer)]}
    assert next(lines_of(answer.view())).startswith(f"{answer.keyword}= is a keyword")
    shut = {"keywords": [], "has_dtypes": False, "values": []}
    histories = answer.histories.items()
    cards = [{"name": n, "strips": [strip_of_keyword(census, n, e)], **shut} for n, e in histories]
    return {"near": [], "cards": cards}


def test_the_api_page_shows_what_api_prints(visit, real_site, census, monkeypatch):
    monkeypatch.setattr("canitorch.answers.api.answer.load_census", lambda _: census)
    names = sampled_names(census)
    by_api = [said_by_api(census, each) for each in names]
    on_page = ask(visit("api.html", real_site), ({"q": each} for each in names), READ)
    for said, shown in zip(by_api, on_page, strict=True):
        del shown["near"][len(said["near"]) :]  # names that only hold the text follow those
    assert len(names) >= 200 and sum(any(c["values"] for c in e["cards"]) for e in by_api) > 10
    assert differences(names, by_api, on_page) == []


def test_the_table_of_dtypes_shows_what_was_measured(visit, real_site, census):
    pick, operators = random.Random(36).choice, census.operators
    questions = [
        {"q": pick(operators.names("cpu")), "release": pick(census.names.releases)}
        for _ in range(200)
    ]
    words = {"unknown": "not known"}
    measured = [
        [
            each["q"].removeprefix("torch."),
            *(
                words.get(status, status)
                for dtype in DTYPES
                for status in [operators.call(each["q"], dtype, each["release"], "cpu").status]
            ),
        ]
        for each in questions
    ]
    on_page = ask(visit("dtypes.html", real_site), questions, 'texts("tbody tr:first-child > *")')
    assert differences(questions, measured, on_page) == []
