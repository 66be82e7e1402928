"""A program written against a released version keeps working. Never edit tests/data/interfaces."""

import json
import re

import interface
import pytest
from support import ROOT

pytestmark = pytest.mark.slow

RELEASED = sorted((ROOT / "tests/data/interfaces").iterdir())
# Each has its upgrade step in CHANGELOG.md.
GIVEN_UP = re.compile(
    r"(\.matches\[]\.workaround|\.cases\[]\.(change|no_workaround|split_from)|\.dtypes)\b"
    r"|\.(findings|already_failing|notes)\[]\.(cause|workaround)\b"
)


@pytest.fixture(params=RELEASED, ids=lambda path: path.stem)
def released(request):
    return json.loads(request.param.read_text())


def test_every_option_and_session_is_still_there(released):
    options = interface.options()
    for command, flags in released["options"].items():
        assert set(flags) <= set(options[command]), command
    assert set(released["sessions"]) <= set(interface.nox_sessions())


@pytest.fixture(scope="module")
def answers(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("user-data")))
        return interface.answers(tmp_path_factory.mktemp("released"))


def test_every_json_key_and_exit_code_is_still_there(released, answers):
    for was, now in zip(released["answers"], answers[: len(released["answers"])], strict=True):
        skips_code = was["call"].startswith("check code ") and was["exit"] == 0  # see CHANGELOG.md
        assert (now["call"], now["exit"]) == (was["call"], 3 if skips_code else was["exit"])
        lost = set(was["keys"]) - set(now["keys"])
        assert sorted(each for each in lost if not GIVEN_UP.match(each)) == [], was["call"]
