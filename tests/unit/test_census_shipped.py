"""The committed census, and the answers that `api` and `why` draw from it."""

import hashlib
import zlib

import pytest
from rendered import as_document
from settled import settled_project
from stored import working

from canitorch.answers.api.answer import api_answer
from canitorch.answers.api.naming import full_name
from canitorch.answers.census import Census
from canitorch.answers.why.census_errors import explain_error
from canitorch.answers.why.pasted_setup import setup_in
from canitorch.core.errors import BadInput
from canitorch.core.releases import DASH
from canitorch.probe.census.samples import samples
from canitorch.store.census.model import METHOD
from canitorch.subjects.operators.model import DTYPES


def explained(census, message):
    return explain_error(setup_in(census, message, None), message, on_cuda=False)


RESULTS = settled_project().results


@pytest.fixture(scope="module")
def census(matrix):
    return Census(matrix, [RESULTS])


@pytest.fixture
def ranges(census):
    """With an open end, so that a new release does not fail these tests."""
    end = f"{DASH}{census.names.releases[-1]}"
    return lambda releases: str(census.known.of(releases)).replace(end, "+").replace(DASH, "-")


def test_every_release_on_the_default_index_is_there(census, matrix):
    wanted = {each.torch for each in matrix.releases if not each.source}
    assert wanted <= set(census.names.releases) & set(census.operators.releases("cpu"))


def test_it_is_small_and_holds_no_local_path():
    content = b"".join(path.read_bytes() for path in (RESULTS / "census").glob("*.jsonl"))
    assert 0 < len(zlib.compress(content)) < 6_300_000  # which keeps the wheel under 10 MB
    places = b"/root/", b"/home/", b"/tmp/", b"site-packages/", b"/project/", b"/whl/"
    assert not [each for each in places if each in content]


def test_every_sample_works_somewhere(census):
    assert len({name.rpartition(".")[2] for name in samples()}) >= 300
    assert [n for n in samples() if not any(working(census, n, each) for each in DTYPES)] == []


def test_changed_samples_come_with_a_new_method():
    digest = hashlib.sha256(repr(samples()).encode()).hexdigest()[:12]
    assert (METHOD, digest) == (1, "cb8a82ba5c5f")


def test_half_mm_comes_and_goes(census, ranges):
    assert ranges(working(census, "torch.mm", "float16")) == "1.7.0-1.11.0, 2.2.0+"


def test_a_name_that_only_raises_is_removed(census, ranges):
    history = census.names.history("torch.symeig")
    assert ranges([torch for torch, each in history.items() if each.state == "removed"]) == "2.0.0+"
    assert history["2.0.0"].only_raises
    assert history["1.13.1"].state == "deprecated"


def test_a_module_that_needs_another_package_is_never_removed(census):
    history = census.names.history("torch.utils.tensorboard.SummaryWriter")
    assert {history[torch].state for torch in census.names.releases[2:]} == {"unknown"}


def test_a_changed_default_is_recorded(census):
    keywords = as_document(api_answer(census, "torch.optim.SGD.zero_grad", "cpu"))["arguments"][
        "keywords"
    ]
    (keyword,) = keywords
    assert keyword["default_changed"]
    starts = {each["default"]: each["releases"][0] for each in keyword["defaults"]}
    assert starts == {"False": "1.7.0", "True": "2.0.0"}


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("F.gelu", "torch.nn.functional.gelu"),
        (" nn.SiLU() ", "torch.nn.SiLU"),
        ("Tensor.mT", "torch.Tensor.mT"),
        ("linalg.svd", "torch.linalg.svd"),
        ("DataLoader", "torch.utils.data.DataLoader"),
        ("OneCycleLR", "torch.optim.lr_scheduler.OneCycleLR"),
    ],
)
def test_short_names(census, written, name):
    assert full_name(census.names, written) == name


@pytest.mark.parametrize(
    ("written", "near"), [("nn.Silu", "torch.nn.SiLU"), ("torch.gelu", "torch.nn.functional.gelu")]
)
def test_near_names_are_suggested(census, written, near):
    with pytest.raises(BadInput, match=f"Did you mean {near}"):
        full_name(census.names, written)


def test_a_name_inside_a_module_that_could_not_be_imported_is_unknown_and_no_typo(census):
    name = "torch.utils.tensorboard.SummaryWriter"
    document = as_document(api_answer(census, full_name(census.names, name), "cpu"))
    assert (document["kind"], document["releases"]) == (None, [])
    assert "2.16.0" in document["unmeasured"]


@pytest.mark.parametrize(
    ("message", "name", "first"),
    [
        ("RuntimeError: \"addmm_impl_cpu_\" not implemented for 'Half'", "torch.addmm", "1.7.0"),
        ("module 'torch.nn' has no attribute 'SiLU'", "torch.nn.SiLU", "1.7.0"),
        ("'Tensor' object has no attribute 'mT'", "torch.Tensor.mT", "1.11.0"),
        (
            "cannot import name 'int_classes' from 'torch._six' (x.py)",
            "torch._six.int_classes",
            "1.0.0",
        ),
        ("ModuleNotFoundError: No module named 'torch.fx'", "torch.fx", "1.8.0"),
        (
            "__init__() got an unexpected keyword argument 'persistent_workers'",
            "torch.utils.data.DataLoader",
            "1.7.0",
        ),
        ("div() got an unexpected keyword argument 'rounding_mode'", "torch.div", "1.8.0"),
        (
            "ReduceLROnPlateau.__init__() got an unexpected keyword argument 'verbose'",
            "torch.optim.lr_scheduler.ReduceLROnPlateau",
            "1.0.0",
        ),
    ],
)
def test_errors_that_the_census_explains(census, message, name, first):
    explanation = explained(census, message)
    assert (explanation.name, explanation.works[0]) == (name, first)


@pytest.mark.parametrize(
    "message",
    [
        "module 'torch' has no attribute 'zeroes'",
        "'MyNet' object has no attribute 'compile'",
        "'Tensor' object has no attribute 'shape_'",
        "No module named 'torch.utils.tensorboard.nothing'",
        "No module named 'torchvision'",
        "sum() got an unexpected keyword argument 'dimension'",
        "__init__() got an unexpected keyword argument 'name'",
        "\"my_kernel\" not implemented for 'Half'",
    ],
)
def test_a_typo_or_the_users_own_code_matches_nothing(census, message):
    assert explained(census, message) is None


def test_a_module_that_a_function_hides_can_lose_a_member(census):
    name = "torch.autograd.gradcheck.zero_gradients"
    assert census.names.lookup(name, "1.8.1").works and census.names.lookup(name, "1.9.0").gone
    assert not census.names.lookup("torch.distributed._composable.replicate.state", "2.1.0").gone
