"""`try --explain` on real torch. Each script in data/explain marks its cause with a comment."""

import re

import pytest
from rendered import as_document
from support import MIDDLE, NEW, OLD, ROOT, canitorch
from trials import trial, write

from canitorch.answers.trial.explanations import ExplainedAnswer, explanation_of
from canitorch.answers.trial.known_causes import KnownCauses
from canitorch.core.project import find_knowledge
from canitorch.trial.explain import tracing
from canitorch.trial.inputs.user_code import read_source

PLANTED = ROOT / "tests/data/explain"
pytestmark = pytest.mark.usefixtures("in_empty_folder")


def explained(file, torch=f"{OLD},{MIDDLE}"):
    findings, traces = trial(torch).run(read_source(str(file)), [], is_traced=True)
    explained = [explanation_of(each, find_knowledge()) for each in traces]
    return as_document(ExplainedAnswer(findings, traces=explained))


def marked(text):
    lines = enumerate(text.split("\n"), 1)
    return [(at, found[1]) for at, line in lines if (found := re.search("# cause: (.+)", line))]


def named(document):
    return [(each["line"], each["kind"]) for each in document["explanations"]]


def test_a_loader_is_named_and_not_the_dataset_that_it_calls():
    path = PLANTED / "shuffled_loader.py"
    found = explained(path)
    assert named(found) == marked(path.read_text())
    assert found["explanations"][0]["made_at"]["code"].startswith("DataLoader(")
    assert found["traces"][0]["complete"]


@pytest.mark.slow
def test_it_goes_past_the_first_cause_and_into_modules_and_the_backward_pass():
    helper = "def share(part, whole):\n    return part / whole\n"
    script = """\
        import torch
        from torch import nn
        from shares import share
        torch.manual_seed(0)
        model = nn.Sequential(
            nn.Conv2d(1, 1, 1),
            nn.Upsample(size=1, mode="bicubic", align_corners=False),  # cause: value
        )
        gate = torch.zeros(4, requires_grad=True)
        optimizer = torch.optim.SGD([*model.parameters(), gate], lr=0.1, momentum=0.9)
        for step in range(3):
            optimizer.zero_grad()
            loss = -(model(torch.rand(1, 1, 4, 4)) * gate.clamp(0, 1)).sum()  # cause: gradient
            loss.backward()
            optimizer.step()
        print(loss.item(), (torch.tensor([-7]) // 2).item())  # cause: value
        print(share(torch.tensor(3), 2).item())
    """
    write({"it.py": script, "shares.py": helper})
    found = explained("it.py", f"{OLD},{NEW}")
    assert named(found) == [*marked(script), (2, "dtype")]
    layer, clamp, floor, division = found["explanations"]
    assert (layer["times"], layer["called_from"]["line"]) == (3, 13)
    assert (clamp["call"], clamp["backward"]["line"]) == ("gate.clamp(0, 1)", 14)
    assert (clamp["case"], clamp["finding"]) == ("clamp-gradient-at-bound", "clamp-2.14.0")
    assert floor["difference"]["largest"] == ["-3", "-4"]
    assert (division["file"], division["difference"]["dtypes"]) == (
        "shares.py",
        ["int64", "float32"],
    )
    assert found["traces"][0]["complete"]


def test_a_division_leads_to_the_case_that_divides_alike():
    links = KnownCauses(find_knowledge(), OLD, MIDDLE)
    cases = [links.case("torch.div", "dtype", None, code) for code in ("x2 / 2", "1. / count")]
    assert cases == ["integer-true-division", "reciprocal-long"]


def test_tracing_leaves_the_language_as_it_is():
    script = """\
        import collections, dataclasses, pickle, sys
        import torch

        class Base:
            def name(self):
                return "base"

        @dataclasses.dataclass
        class Child(Base):
            size: "int" = 2 + 1
            def __twice(self):
                return self.size * 2
            def name(self):
                self.size += 1
                return super().name(), self.__twice(), sorted(locals())

        @torch.jit.script
        def scripted(x):
            return x * 2 + 1

        Pair = collections.namedtuple("Pair", "a b")
        x = torch.arange(4.0).requires_grad_() * 1
        x[1:3] += 1
        print(Child().name(), pickle.loads(pickle.dumps(Pair(1, 2))), 0 < x[1] < 5, sys.argv)
        print(scripted(x).tolist(), torch.jit.trace(lambda t: t.sin() + 1, x.detach())(x).shape)
        print(len(torch.empty(100) + 1), sorted(name for name in globals() if name[0] != "_"))
        print((torch.tensor(3) / 2).item())  # cause: dtype
    """
    write({"it.py": script})
    assert named(explained("it.py")) == marked(script)


def test_a_generator_that_one_call_left_elsewhere_is_not_held_against_the_next():
    script = """\
        import torch
        own = torch.Generator().manual_seed(0)
        data = torch.arange(100000.0)
        picked = torch.multinomial(torch.ones(9), 3, generator=own)  # cause: random stream
        print(data[picked].tolist(), torch.rand(2, generator=own).tolist())
    """
    write({"it.py": script})
    found = explained("it.py")
    assert named(found) == marked(script)
    assert not found["traces"][0]["complete"]


def test_what_is_not_traced_gets_no_line_and_a_snippets_lines_are_as_given():
    write({"it.py": "x = torch.ones(int(torch.__version__[2]))\nprint(x.sum().item())\n"})
    found = explained("it.py")
    assert named(found) == []
    assert "The inputs of line 1 differ" in found["traces"][0]["remarks"][0]


def test_it_says_where_it_stopped_looking(monkeypatch):
    monkeypatch.setattr(tracing, "MOST_CALLS", 10)
    code = "import torch\nx = torch.tensor(3)\nfor _ in range(20):\n    x = x + 2\nprint(x / 2)\n"
    write({"it.py": code})
    found = explained("it.py")
    assert named(found) == []
    assert found["traces"][0]["remarks"] == [
        "Stopped looking after 11 calls, at line 4: that is the limit."
    ]


def test_rounding_that_grows_is_called_that():
    (cause,) = explained(PLANTED / "rounding.py", f"{OLD},{NEW}")["explanations"]
    assert (cause["kind"], cause["line"]) == ("rounding", 8)
    assert (
        cause["difference"]["relative"] < 1e-5 < 1e-2 < cause["difference"]["grows_to"]["relative"]
    )


def test_the_command_suggests_it_and_prints_the_line():
    command = ("try", PLANTED / "integer_division.py", "--torch", f"{OLD},{MIDDLE}")
    assert "add --explain" in canitorch(*command).stdout
    printed = canitorch(*command, "--explain").stdout
    assert "line 7: hits / len(truth)" in printed and "int64 became float32" in printed
    assert "add --explain" not in printed
    assert "--explain" in canitorch("try", "--pytest", "tests", "--explain", expect=2).stderr
