import re

from support import ROOT, canitorch


def test_every_command_is_in_a_group_for_those_who_need_it():
    text = canitorch("--help").stdout
    modules = (ROOT / "src/canitorch/cli/commands").glob("[a-z]*.py")
    listed = re.findall(r"^  ([a-z]+)  ", text, re.MULTILINE)
    assert sorted(listed) == sorted(each.stem.rstrip("_") for each in modules)
    assert listed[0] == "why"
    assert "Others" not in text and "..." not in text.partition("\n")[2]


def test_try_lists_its_common_options_first_and_each_option_once():
    text = canitorch("try", "--help").stdout
    flags = re.findall(r"^  (?:-\w, )?(--?[a-z-]+)", text, re.MULTILINE)
    assert flags[:2] == ["--torch", "--with"] and len(set(flags)) == len(flags) > 30
    assert text.index("--explain") < text.index("Where it runs:") < text.index("--scheduler")
