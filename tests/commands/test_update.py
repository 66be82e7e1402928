import pytest
from package_index import PASSWORD, serving, wheel
from support import canitorch

MATRIX = """\
pins: {p: [pytest]}
releases:
  # the first
  - {torch: 2.0.0, python: "3.10", pins: p}  # ours
  - {torch: 2.2.0, python: "3.10", pins: p}
# the end
"""
FILES = [
    *(wheel(torch, "3.10") for torch in ("2.0.0", "2.2.0", "2.2.0.post1", "2.11.0rc1")),
    wheel("2.1.0", "3.9"),
    wheel("2.1.0", "3.10"),
    wheel("2.10.0", "3.13"),
    wheel("2.10.0", "3.14"),
    wheel("2.4.0", "3.10", "win_amd64"),
    "torch-2.5.0.tar.gz",
]


@pytest.fixture
def matrix_file(project):
    (project / "matrix.yaml").write_text(MATRIX)
    return project / "matrix.yaml"


def test_missing_releases_are_added_and_no_wheel_is_fetched(project, matrix_file):
    with serving(FILES, yanked=[wheel("2.3.0", "3.10")]) as (variables, asked):
        newer = canitorch("update", "--newer", "--dry-run", "--json", cwd=project, env=variables)
        assert [each["torch"] for each in newer.json["added"]] == ["2.10.0"]
        assert matrix_file.read_text() == MATRIX
        assert "Added 2.1.0" in canitorch("update", cwd=project, env=variables).stdout
        assert "no other release" in canitorch("update", cwd=project, env=variables).stdout
    assert set(asked) == {"/simple/torch/"}
    assert matrix_file.read_text() == MATRIX.replace(
        "# ours\n", '# ours\n  - {torch: 2.1.0, python: "3.10", pins: p}\n'
    ).replace("# the end", '  - {torch: 2.10.0, python: "3.13", pins: p}\n# the end')


@pytest.mark.parametrize("status", [401, 404, 500])
def test_a_failing_index_is_not_taken_for_no_news(project, matrix_file, status):
    with serving(FILES, status=status) as (variables, _):
        failed = canitorch("update", "--verbose", cwd=project, env=variables, expect=3)
    assert "error: the package index" in failed.stderr
    assert PASSWORD not in failed.stderr + failed.stdout
    assert matrix_file.read_text() == MATRIX


def test_the_shipped_matrix_is_never_written(tmp_path):
    assert "canitorch init" in canitorch("update", cwd=tmp_path, expect=2).stderr
