"""Names that are read from wheels: the reader on made-up packages, and the shipped table."""

import textwrap

import pytest
from checking import check_document
from rendered import as_document
from settled import settled_project
from support import canitorch

from canitorch.answers.api.answer import ask_api
from canitorch.answers.census import load_census
from canitorch.answers.stack.answer import stack_answer
from canitorch.answers.stack.questions import read_question
from canitorch.core.errors import BadInput
from canitorch.source.exports import ITSELF, OPEN, PackageReader

PROJECT = settled_project()
CENSUS = load_census(PROJECT)


@pytest.fixture
def read(tmp_path):
    def run(**files):
        for name, text in files.items():
            (tmp_path / "lib").mkdir(exist_ok=True)
            (tmp_path / f"lib/{name}.py").write_text(textwrap.dedent(text))
        return PackageReader().read(tmp_path / "lib")

    return run


def test_each_kind_of_name_has_its_form(read):
    code = """
        import os.path
        from typing import TYPE_CHECKING
        from .b import one, two as other
        if TYPE_CHECKING:
            from .b import only_for_types
        try:
            from .b import fast
        except ImportError:
            fast = None
        first, (second, gone) = 1, (2, 3)
        del gone
        def call(a, /, b=1, *rest, c, d=2, **more): ...
        @dataclass(frozen=True)
        class Settings(Base[int]):
            size: int = 1
            def run(self, *, now): ...
        if __name__ == "__main__":
            arguments = 1
    """
    assert read(a=code)["lib.a"] == {
        ITSELF: "",
        **dict.fromkeys(["os", "TYPE_CHECKING"], "="),
        **dict.fromkeys(["one", "fast"], "=lib.b"),
        **dict.fromkeys(["first", "second"], ""),
        "other": "=lib.b:two",
        "call": "(a,b=,*rest,c,d=,**more)",
        "Settings": "fields Base",
        "Settings.size": "field",
        "Settings.run": "(*,now)",
    }


def test_a_star_brings_what_its_module_offers(read):
    found = read(
        __init__="from .a import *\nfrom .b import *",
        a="__all__ = ['listed']\nlisted = unlisted = 1",
        b="from lib import *\npublic = _private = 1",
    )
    assert (found["lib"]["listed"], found["lib"]["public"]) == ("=lib.a", "=lib.b")
    assert not {"unlisted", "_private"} & set(found["lib"])


def test_a_lazy_package_has_the_names_that_it_lists(read):
    code = "_names = {'a': ['One']}\nif TYPE_CHECKING:\n    from .a import Two\n"
    found = read(__init__=f"{code}else:\n    sys.modules[__name__] = Lazy(_names)")["lib"]
    assert (found[ITSELF], found["One"], found["Two"]) == ("", "", "=lib.a")


@pytest.mark.parametrize(
    "code",
    [
        "def __getattr__(name): ...",
        "globals()[name] = 1",
        "from math import *",
        "register(__name__, names)",
        "print 'Python 2'",
    ],
)
def test_a_module_that_may_have_more_is_open(read, code):
    assert read(a=code)["lib.a"][ITSELF] == OPEN


def api(name):
    return as_document(ask_api(PROJECT, name, "cpu"))


def test_a_name_s_history_ends_where_its_thread_says():
    found = api("pytorch_lightning.callbacks.LearningRateLogger")
    assert (found["releases"][-1], found["moved_to"]) == ("0.10.0", None)
    assert api("huggingface_hub.cached_download")["releases"][-1] == "0.25.2"


def test_a_name_that_moved_has_its_homes():
    homes = api("timm.models.helpers.load_checkpoint")["homes"]
    assert "0.6.13" in homes["timm.models.helpers.load_checkpoint"]
    assert "0.9.2" in homes["timm.models._helpers.load_checkpoint"]
    moved = api("diffusers.models.unet_2d_condition.UNet2DConditionModel")["moved_to"]
    assert moved == "diffusers.UNet2DConditionModel"


def test_a_copy_in_another_model_is_no_new_home():
    assert api("transformers.models.llama.modeling_llama._expand_mask")["moved_to"] is None


def test_a_dataclass_s_fields_are_its_keywords():
    keywords = api("transformers.TrainingArguments")["keywords"]
    assert keywords["eval_strategy"][0] == "4.41.0"
    assert "4.30.2" in keywords["evaluation_strategy"]


def test_a_module_that_makes_names_is_not_said_to_lack_one():
    states = {each["state"]: each["releases"] for each in api("numpy.float")["states"]}
    assert "1.19.5" in states["present"] and "1.23.5" in states["unknown"]


def test_a_mistyped_name_gets_a_near_one():
    with pytest.raises(BadInput, match="no version of timm") as raised:
        api("timm.create_modle")
    assert "timm.create_model" in raised.value.next_step


OLD_IMPORT = "import torch\nfrom pytorch_lightning.callbacks import LearningRateLogger\n"


def test_check_bounds_a_library_by_its_imports_and_faults_a_pin(check):
    files = {"a.py": OLD_IMPORT, "requirements.txt": "pytorch-lightning>=1.0"}
    (found,) = check_document(check(files))["libraries"]
    assert found["specifier"].endswith("<=0.10.0") and found["imports"][0]["line"] == 2
    assert [each["line"] for each in found["unmet_pins"]] == [1]
    files["requirements.txt"] = "pytorch-lightning>=0.9"
    assert not check(files).libraries[0].unmet


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": f"try:\n{textwrap.indent(OLD_IMPORT, '  ')}except ImportError:\n  pass"},
        {"a.py": f"if is_old:\n{textwrap.indent(OLD_IMPORT, '  ')}"},
        {"a.py": OLD_IMPORT, "pytorch_lightning/__init__.py": ""},
        {"a.py": "from pytorch_lightning.callbacks import OfSomeFork"},
    ],
)
def test_an_import_that_is_guarded_or_not_the_library_s_bounds_nothing(check, files):
    assert check(files).libraries == []


def test_imports_block_a_release_beside_which_all_their_versions_failed(check):
    code = "from bitsandbytes.cuda_setup import main"
    assert check(code, "2.5.1,2.6.0").libraries[0].possible[-1] == "0.43.0"
    assert check(code, "2.5.1,2.6.0").blocked_targets == ["2.6.0"]


def stack(release, *packages, platform=None):
    return stack_answer(read_question(CENSUS, [release], None, platform, None, packages))


def test_a_compiled_package_goes_with_the_torch_that_it_declares(check):
    (fit,) = stack("2.1.2", "xformers").releases
    assert "xformers==0.0.23.post1" in fit.install and "was not run" in fit.remarks[0]
    assert [each.torch for each in stack(">=2", "vllm==0.6.3").releases] == ["2.4.0"]
    assert not stack("2.16.0", "vllm").releases  # 0.2.5 declares torch>=2.1.1
    assert not stack("2.1.2", "xformers", platform="windows").releases
    (conflict,) = check({"requirements.txt": "torch==2.2.2\nxformers==0.0.23.post1"}).conflicts
    assert "needs torch 2.1.2" in conflict.summary


def test_a_package_that_is_only_source_is_not_in_the_command():
    (fit,) = stack("2.1.2", "flash-attn").releases
    assert "flash" not in fit.install and "only source" in fit.remarks[0]


def test_the_command_prints_a_library_s_name():
    told = canitorch("api", "transformers.AdamW").stdout
    assert "by the versions of transformers" in told and "not run" in told
