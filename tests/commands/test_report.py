import sys

from support import canitorch, snapshot, write_case

CHECK = "def test_it():\n    pass\n"


def test_a_project_with_one_case_and_no_results_gets_a_site(project):
    write_case(project, "only", CHECK)
    assert canitorch("report", "--json", cwd=project).json == {
        "index": str(project / "reports/site/index.html")
    }
    front = (project / "reports/site/index.html").read_text("utf-8")
    assert "About only" in front and "is measured yet" in front
    assert not (project / "reports/results").exists()


def test_somebody_elses_folder_is_refused(project):
    (project / "notes").mkdir()
    (project / "notes/index.html").write_text("mine")
    before = snapshot(project)
    done = canitorch("report", "--out", "notes", cwd=project, expect=2)
    assert "index.html, which is no part of a canitorch site" in done.stderr
    assert snapshot(project) == before


def test_open_hands_the_front_page_to_the_browser(project, tmp_path):
    browser = tmp_path / "browser"
    browser.write_text(f"#!{sys.executable}\nimport sys\nopen('opened', 'w').write(sys.argv[1])\n")
    browser.chmod(0o755)
    canitorch("report", "--open", "--out", "café", cwd=project, env={"BROWSER": browser})
    assert (project / "opened").read_text() == (project / "café/index.html").as_uri()
