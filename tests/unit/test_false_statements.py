"""What `check`, `why` and `api` must not say."""

import pytest
from checking import check_document, spans
from rendered import as_document
from settled import settled_project
from support import canitorch

from canitorch.answers.why.answer import Why

GONE = "from torch._six import inf\n"


def test_a_file_that_cannot_be_parsed_is_no_pass(tmp_path):
    (tmp_path / "good.py").write_text("import torch\n")
    (tmp_path / "main.py").write_text(GONE + "print 'a'\nif:\n")
    assert "main.py" in canitorch("check", tmp_path, expect=3).stdout
    canitorch("check", tmp_path, "--torch=2.6", expect=3)


@pytest.mark.parametrize("copy", ["build/lib", "wandb/run-1/files/code"])
def test_a_stale_copy_rules_nothing_out(check, copy):
    assert (
        check_document(check({"main.py": "import torch", f"{copy}/main.py": GONE}))["ruled_out"]
        == []
    )


def test_code_of_one_s_own_in_a_folder_called_build_is_read(check):
    assert check_document(check({"main.py": "import torch", "build/model.py": GONE}))["ruled_out"]


def test_the_annotation_torch_tensor_is_no_value(check):
    found = check_document(check("import torch\ndef f(x: torch.tensor):\n    x.transpose(0, 1)"))
    assert spans(found["possible"]) == "1.0.0-2.16.0"


def test_relu_by_name_and_as_a_function_is_one_default(tmp_path):
    (tmp_path / "a.py").write_text("import torch\ntorch.nn.Transformer()\n")
    assert "relu" not in canitorch("check", tmp_path, "--from=1.8", "--to=2.6").stdout


def test_check_never_writes_weights_only_false_for_a_file_of_unknown_origin(tmp_path):
    code = "import torch\ntorch.save(torch.nn.ReLU(), 'mine.pt')\ntorch.load('downloaded.pt')\n"
    (tmp_path / "a.py").write_text(code)
    text = canitorch("check", tmp_path).stdout
    assert "add_safe_globals" in text and "weights_only=False" not in text


def test_a_conda_pin_is_judged_by_conda_s_builds(tmp_path):
    def conflicts(pins):
        (tmp_path / "environment.yml").write_text(f"dependencies: {pins}")
        (tmp_path / "a.py").write_text("import torch")
        return "conflict" in canitorch("check", tmp_path, expect=None).stdout

    assert not conflicts("[python=3.12, pytorch=2.1.2]")
    assert conflicts("[python=3.12, {pip: [torch==2.1.2]}]")
    assert conflicts("[python=3.12, pytorch=1.13.1]")


def test_a_result_without_a_gpu_names_its_build_and_advises_no_upgrade():
    error = "RuntimeError: \"abs_cuda\" not implemented for 'BFloat16'"
    found = as_document(Why(settled_project()).answer(error))["census"]
    assert found["without_gpu"] and "built for CUDA" in found["summary"] and not found["fixes"]
    table = " ".join(
        canitorch("api", "torch.matmul", "--device=cuda", env={"COLUMNS": 400}).stdout.split()
    )
    assert "1.2.0\u20131.12.1 (built for CUDA" in table
    assert (
        "1.12.1 (built for CUDA 10.2)"
        in canitorch("diff", "1.12.1", "1.13.0", "--device=cuda", expect=None).stdout
    )


def test_a_keyword_lists_no_name_that_refuses_it_wherever_it_works():
    told = canitorch("api", "device_index=").stdout
    assert "FunctionEvent" in told and "torch.accelerator" not in told  # there it goes by position
    assert "no name has" in canitorch("api", "e=", expect=2).stderr  # only eig's stub, which raises
