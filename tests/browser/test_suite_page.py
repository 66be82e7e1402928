import pytest
from support import OLD, canitorch

TESTS = """
def test_fine(): pass
def test_markup(): assert False, "<img src=x> stays text"
"""


@pytest.mark.slow
def test_the_page_of_a_suite_shows_its_table_and_messages(tmp_path, visit):
    (tmp_path / "test_a.py").write_text(TESTS)
    canitorch("try", "--pytest", ".", "--torch", OLD, "--html", "t.html", cwd=tmp_path, expect=1)
    page = visit("t.html", site=tmp_path)
    assert page.locator("#tests td").all_inner_texts() == ["wrong", "ok"]
    page.locator("summary").click()
    assert "<img src=x> stays text" in page.locator("details").inner_text()
    page.get_by_label("Hide the tests that pass everywhere").check()
    assert page.locator("#tests td:visible").all_inner_texts() == ["wrong"]
