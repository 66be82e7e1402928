"""The porting work that `check` finds: the cases' patterns, C++, pins, moves and the summary."""

import pytest
from checking import check_document, shared_links, spans
from rendered import as_text
from support import ROOT, write_case

from canitorch.answers.check.answer import check_answer
from canitorch.answers.check.summaries import read_code
from canitorch.core.errors import BadInput
from canitorch.source.files import find_sources
from canitorch.source.native import read_native
from canitorch.source.syntax import parsed
from canitorch.subjects.cases.reading import load_cases, read_case
from canitorch.subjects.cases.snippets import script_of

HEAD = (
    "import numpy as np, torch, torch.nn as nn, torch.nn.functional as F\n"
    "from torch.utils import data\n"
)


def matches_in(path, text):
    path.write_text(text)
    sources, links = find_sources([path]), shared_links()
    in_python = read_code(sources.code, links).matches(links.rules)
    found = [(match, line.place) for match, line in in_python]
    return found + [each[:2] for each in read_native(sources.native, links.rules, []).matches]


def test_every_pattern_matches_its_own_examples_and_spares_the_others(tmp_path):
    rules, wrong = shared_links().rules, []
    assert len(rules) >= 80
    for rule in rules:
        name, head = ("a.cpp", "#include <ATen/ATen.h>\n") if rule.pattern.cpp else ("a.py", HEAD)
        for code in (*rule.pattern.match, *rule.pattern.no_match):
            found = [m for m, _ in matches_in(tmp_path / name, head + code) if m.rule == rule]
            is_code = rule.pattern.cpp or all(parsed(form) for each in found for form in each.forms)
            if bool(found) != (code in rule.pattern.match) or not is_code:
                wrong.append((rule.case, code))
    assert wrong == []


def test_no_check_of_the_catalogue_is_ruled_out_where_it_works(check):
    wrong, found = [], 0
    for case in load_cases(ROOT / "cases"):
        for each in case.checks:
            history = shared_links().history(case, each)
            if history.working and (script := script_of(case, each)):
                ruled_out = set(check(script).ruled_out)
                found += bool(ruled_out & set(history.failing))
                wrong += [(case.id, each.name)] * bool(ruled_out & set(history.working))
    assert wrong == []
    assert found > 40


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ({"code": "1 - maks"}, "'maks' is no kind of value"),
        ({"code": "1 -"}, "not one Python expression"),
        ({"cpp": "("}, "no regular expression"),
        ({}, "either 'code' or 'cpp'"),
    ],
)
def test_a_wrong_pattern_is_named(tmp_path, pattern, cause):
    (tmp_path / "cases").mkdir()
    pattern = {**pattern, "match": "a", "no_match": "b"}
    with pytest.raises(BadInput, match=cause):
        read_case(write_case(tmp_path, "a", "def test_a(): pass", patterns=[pattern]))


@pytest.mark.parametrize(
    ("code", "ruled_out", "at_risk"),
    [
        ("m = torch.ones(2) > 0\nprint(1 - m)", "1.2.0-2.16.0", ""),
        ("m = torch.ones(2) > 0\nm = m.float()\nprint(1 - m)", "", ""),
        ("m = torch.ones(2) > 0\nif a: m = m.float()\nprint(1 - m)", "", ""),
        ("def f(): return torch.ones(2) > 0, 1\nm, n = f()\nprint(1 - m)", "1.2.0-2.16.0", ""),
        ("print(1 - x.eq(0))", "", "1.2.0-2.16.0"),
        ("print(1 - (x > 0))", "", ""),
        ("print(np.ones(2).mT, np.ones(2).sum().data[0])", "", ""),
        ("loss = np.ones(2)\nprint(loss.data[0])", "", ""),
        ("loss = criterion(x)\nprint(loss.data[0])", "", "1.0.0-2.16.0"),
        ("x = torch.ones(2)\nx.mT = 1\nprint(x.mT)", "", ""),
        ("try: 1 - (torch.ones(2) > 0)\nexcept RuntimeError: pass", "", ""),
        ("it = iter(data.DataLoader(d))\nit.next()", "1.13.0-2.16.0", ""),
        ("print(1 - (torch.ones(2) > 0).prod(), 1 - x.gt(0).view(torch.uint8))", "", ""),
        ("s = torch.ones(2).sum()\ns.unsqueeze_(0)\ns[0]", "", ""),
        ("m = torch.ones(2) > 0\nm.data = m.float()\nprint(1 - m)", "", ""),
        ("torch.zeros(3).data.resize_(3)", "", "1.1.0-1.12.1"),
        ("torch.stft(torch.ones(8), 4, 1, 4, w, True, 'reflect', False, True, True)", "", ""),
        ("class S(data.Sampler):\n def __init__(self): data.Sampler.__init__(self)\nS()", "", ""),
        ("torch.set_default_dtype(d)\ntorch.where(m, 0.5, torch.ones(2))", "", "1.0.0-1.11.0"),
        ("net = torch.load(f)\ntorch.save(net, f)", "", ""),
    ],
)
def test_a_known_value_rules_out_and_a_guess_is_a_risk(check, code, ruled_out, at_risk):
    answer = check(HEAD + code)
    assert (spans(answer.ruled_out), spans(answer.at_risk)) == (ruled_out, at_risk)


def test_a_finding_gives_the_place_the_cause_and_the_replacement(check):
    code = HEAD + "keep = torch.ones(2) > 0\ny = x * (1 - keep)"
    answer = check_document(check(code, "2.16"))
    [found], [cause] = answer["findings"], answer["causes"]
    assert (found["line"], found["code"], found["replacement"]) == (4, "1 - keep", "~keep")
    assert cause["title"] == "1 - mask is refused for a comparison's result"


def test_a_replacement_keeps_the_spelling_of_the_line(check):
    answer = check("from torch.utils import checkpoint\ncheckpoint.checkpoint(f, x)")
    written = [each["replacement"] for each in check_document(answer)["notes"] if each["code"]]
    assert written == ["checkpoint.checkpoint(f, x, use_reentrant=True)"]
    assert "use_reentrant=False" not in as_text(check_answer(answer, False))


@pytest.mark.parametrize(
    ("operator", "start", "end", "written"),
    [
        ("/", "1.5.1", "2.16.0", "torch.div(a, 2, rounding_mode='trunc')"),
        ("/", "1.5.1", "1.7.1", "a // 2"),
        ("//", "1.12.1", "2.16.0", "torch.div(a, 2, rounding_mode='trunc')"),
        ("//", "2.16.0", "1.12.1", "torch.div(a, 2, rounding_mode='floor')"),
    ],
)
def test_the_line_to_write_keeps_the_result_of_negative_numbers(
    check, operator, start, end, written
):
    answer = check_document(
        check(f"{HEAD}a = torch.tensor([-5, 7])\na {operator} 2", move=(start, end))
    )
    lines = [*answer["findings"], *answer["notes"]]
    assert {each["replacement"] for each in lines if each["code"]} == {written}


def test_a_guess_at_what_is_saved_counts_only_in_its_own_file(check):
    load = "import torch\ntorch.load(f)\n"
    files = {"a.py": load + "torch.save(model, f)", "b.py": load}
    [found] = check(files, "2.16").findings
    assert [place.path[-4:] for place in found.places] == ["a.py"]
    files["a.py"] = load + "torch.save(torch.nn.Linear(1, 1), f)"
    assert len(check(files, "2.16").findings[0].places) == 2


def test_a_fault_that_only_cuda_has_is_noted_and_rules_nothing_out(check):
    answer = check(HEAD + "torch.zeros(2).long().index_put_(at, ones, accumulate=True)")
    [note] = [each for each in answer.notes if each.change.kind == "cuda"]
    assert (note.link.case.id, answer.at_risk) == ("index-put-accumulate-long", [])
    assert "1.3.1" in note.change.releases


@pytest.mark.parametrize(("head", "noted"), [("torch", True), ("torch.utils.checkpoint", False)])
def test_a_submodule_that_only_some_releases_load_is_noted(check, head, noted):
    notes = check(f"import {head}\ntorch.utils.checkpoint.checkpoint").notes
    assert ("torch.utils.checkpoint" in [each.change.name for each in notes]) is noted


def test_a_line_that_the_census_and_a_pattern_both_find_is_listed_once(check):
    answer = check(HEAD + "torch.optim.lr_scheduler.ReduceLROnPlateau(o, verbose=True)", "2.16")
    assert [each.obstacle.keyword for each in answer.findings] == ["verbose"]
    answer = check(HEAD + "torch.ones(2).index(at)", "2.16")
    assert [each.cause for each in answer.findings] == ["index-method"]


def test_code_for_the_new_side_of_a_change_is_not_told_to_go_back(check):
    answer = check(HEAD + "torch.compile(f)\ntorch.arange(5) / 2")
    assert [each["replacement"] for each in check_document(answer)["findings"]] == [None, None]
    assert [each for each in answer.notes if each.link] == []


def test_a_file_with_async_as_a_keyword_is_read_and_named(check):
    answer = check("import torch\nx.cuda(async=True)\ntorch.symeig(x)")
    assert spans(answer.ruled_out) == "2.0.0-2.16.0"
    assert answer.skipped[0].reason.startswith("line 2: async=")


def test_a_default_that_is_only_spelt_otherwise_is_no_change(check):
    notes = check(HEAD + "F.normalize(x)\nnn.utils.clip_grad_norm_(p, 1)\nF.conv2d(x, w)").notes
    assert {each.change.keyword for each in notes}.isdisjoint(["p", "norm_type", "padding"])


def test_an_excused_line_comes_with_its_guard(check):
    answer = check("import torch\ndef a(): torch.compile(f)\nif hasattr(torch, 'compile'):\n  a()")
    [excused] = check_document(answer)["excused"]
    assert (excused["line"], excused["name"], excused["guard"]["line"]) == (2, "torch.compile", 3)


EXTENSION = """\
#include <torch/extension.h>
#include <TH/TH.h>
// #include <THC/THCApply.cuh>
#if TORCH_VERSION_MINOR < 11
#include <THC/THC.h>
#endif
void f() { auto m = at::zeros({2}, at::kByte); at::gt_out(m, a, b); }
"""


def test_an_extension_is_at_risk_for_a_header_and_a_byte_output(check):
    answer = check({"op.cu": EXTENSION})
    found = {each.places[0].line: spans(each.obstacle.lacking) for each in answer.findings}
    assert found == {2: "1.11.0-2.16.0", 7: "1.3.0-1.3.1, 1.6.0-1.7.1"}
    assert [(each.place.line, each.guard.line) for each in answer.excused] == [(5, 4)]
    assert answer.ruled_out == []


@pytest.mark.parametrize(
    ("name", "text", "lines"),
    [
        ("requirements.txt", "torch==2.2.2\nsix\ntorchvision==0.16.2", [1, 3]),
        ("requirements.txt", "torch==2.1.2+cu118\ntorchvision==0.16.2\nnumpy", None),
        ("requirements.txt", "torch==1.1.0\ntorchvision==0.2.2.post3", None),
        ("requirements.txt", "torch==0.4.1\ntorchvision==0.16.2", None),
        ("requirements.txt", "torch==2.2.2\nnumpy==2.0.0\ntorchaudio==2.2.2", [1, 2]),
        ("environment.yml", "dependencies:\n- python=3.12.1\n- pytorch=1.13", [2, 3]),
        (
            "pyproject.toml",
            '[project]\nrequires-python = ">=3.12"\ndependencies = ["torch<2"]',
            [2, 3],
        ),
    ],
)
def test_pins_are_held_against_each_other(check, name, text, lines):
    found = [sorted(place.line for place in each.places) for each in check({name: text}).conflicts]
    assert found == ([lines] if lines else [])


MOVING = (
    HEAD
    + """import torchvision
torch.symeig(a)
torch.rfft(a, 1)
torch.nn.SiLU()
torch.cuda.amp.GradScaler()
torchvision.transforms.Resize(2)
torch.optim.SGD(p, 1).zero_grad()
F.grid_sample(x, grid)
"""
)


def test_a_move_lists_only_what_differs_between_its_two_releases(check):
    answer = check(MOVING, move=("1.13.1", "2.16.0"))
    assert [each.obstacle.name for each in answer.findings] == ["torch.symeig"]
    assert [each.obstacle.name for each in answer.already_failing] == ["torch.rfft"]
    notes = {(n.places[0].line, n.change.kind) for n in answer.notes if not n.change.minor}
    assert notes >= {(7, "deprecated"), (8, "default"), (9, "behaviour")}
    assert not {6, 10} & {line for line, kind in notes if kind != "values"}
    assert answer.blocked_targets == ["2.16.0"]


@pytest.mark.parametrize(
    ("files", "written", "best"),
    [
        ({"a.py": "import torch._six\ntorch.nn.SiLU"}, "1.7.0-1.13.1", "1.13.1"),
        ({"a.py": "import torch", "requirements.txt": "torch==1.4.0"}, "1.4.0", "1.4.0"),
        (
            {"a.py": "import torch.nn\ntorch.nn.SiLU\noptimizer.zero_grad()"},
            "1.7.0-2.16.0",
            "2.16.0",
        ),
        ({"a.py": "import torch.utils.ffi"}, "0.4.0-0.4.1", None),
    ],
)
def test_the_summary(check, files, written, best):
    answer = check(files)
    assert (spans(answer.written_for.releases), answer.best) == (written, best)
