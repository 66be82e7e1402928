"""Errors from public threads get a short answer that their authors could act on.

The error lines in tests/data/field are the threads', which the cases link. The frames are invented.
"""

import pytest
from support import ROOT, canitorch

ANSWERS = {
    "two-devices": (["after x = x.to(device)", "No release will help"], ['"meta"', "pin"]),
    "bce-logits-long": (["(logits, targets.float())", "a caller's mistake"], ["long-times", "1.3"]),
    "zero-dim-index": (["before value = loss.data[0] after value = loss.item()"], ["GRU"]),
    "lengths-cpu": (["(x, lengths.cpu(), batch_first=True)"], ["pin"]),
    "torch-six": (["cpu: ok 1.0.0\u20131.13.1", "after string_classes = (str, bytes)"], ["1.9.0"]),
    "weights-only-model": (
        ['names = ["models.yolo.Model"]', "<=2.5.1 Caution: On releases with"],
        ["torch.save", "weights_only=False"],
    ),
}
CAST = "RuntimeError: result type Float can't be cast to the desired output type Long"


def said(*arguments, **options):
    return " ".join(canitorch(*arguments, **options).stdout.split())


@pytest.mark.parametrize("name", ANSWERS)
def test_the_answer_is_short_and_fits(name):
    text = canitorch("why", ROOT / f"tests/data/field/{name}.txt").stdout
    assert len([line for line in text.splitlines() if line]) <= (
        20 if "add_safe_globals" in text else 17
    )
    wanted, unwanted = ANSWERS[name]
    assert [each for each in wanted if each not in " ".join(text.split())] == []
    assert [each for each in unwanted if each in text] == []


@pytest.mark.parametrize(
    "frame",
    [
        'File "/e/site-packages/torch/nn/functional.py", line 9, in poisson_nll_loss',
        "File ~/e/torch/nn/functional.py:9, in poisson_nll_loss(input, target)",
        "C:\\e\\site-packages\\torch\\nn\\functional.py in poisson_nll_loss(input, target)",
    ],
)
def test_frames_that_point_elsewhere_are_said_and_no_release_is_blamed(frame):
    match = canitorch("why", "--json", stdin=f"{frame}\n{CAST}").json["matches"][0]
    assert "ends in poisson_nll_loss" in match["doubt"]
    assert match["pins"] == []


def test_a_message_that_any_code_gives_blames_no_release():
    view = "RuntimeError: view size is not compatible with input tensor's size and stride"
    bare = said("why", stdin=f"x = x.view(-1, 128)\n{view}")
    assert "Other mistakes give this message too" in bare and "pin" not in bare
    assert "reshape(-1)" in bare


def test_a_cuda_error_gets_no_pin_from_the_cpu():
    error = "RuntimeError: \"triu_tril_cuda_template\" not implemented for 'BFloat16'"
    match = canitorch("why", "--json", stdin=error).json["matches"][0]
    assert (match["case"], match["releases"]["cpu"].keys() >= {"ok", "error"}) == (
        "triu-bfloat16",
        True,
    )
    assert not [pin for pin in match["pins"] if pin["device"] == "cpu"]


def test_a_pin_against_a_warning_admits_no_release_that_warns():
    warning = "UserWarning: torch.symeig is deprecated in favor of torch.linalg.eigh"
    (pin,) = canitorch("why", "--json", stdin=warning).json["matches"][0]["pins"]
    assert pin["specifier"].endswith("<=1.8.1")


def test_each_side_of_a_deliberate_change_says_what_it_gives():
    story = said("show", "integer-true-division")
    assert "ok cpu 1.0.0\u20131.4.0 gives 1 " in story
    assert "changed cpu 1.7.0\u20132.16.0 gives 1.25" in story and "wrong" not in story
    repro = canitorch("show", "integer-true-division", "--json").json["cases"][0]["checks"][0]
    assert (repro["change"], repro["results"][54]["status"]) == ("deliberate", "wrong")


@pytest.mark.parametrize(
    ("code", "wanted", "unwanted"),
    [
        ("s = torch.cuda.amp.GradScaler()", 'torch.amp.GradScaler("cuda"', "error"),
        ("with torch.cuda.amp.autocast(): pass", 'torch.autocast("cuda"', 'GradScaler("'),
        ("torch.optim.SGD(p).zero_grad()", "another value on 2.0.0\u20132.16.0", "wrong"),
        ("from torch._six import container_abcs", "import collections.abc as", "math"),
    ],
)
def test_check_speaks_of_the_repro_that_fits(tmp_path, code, wanted, unwanted):
    (tmp_path / "old.py").write_text(f"import torch\n{code}\n")
    text = said("check", "old.py", cwd=tmp_path)
    assert wanted in text and unwanted not in text
