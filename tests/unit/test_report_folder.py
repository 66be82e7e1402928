"""A site replaces its folder whole, and only when it is stale and ours."""

import errno
import multiprocessing
import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from sample_site import sample_project
from stored import KILLED, observing, run_of
from support import snapshot

from canitorch.core.errors import BadInput, CouldNotRun
from canitorch.site.folder import MANIFEST, SiteFolder
from canitorch.site.site import refresh_site
from canitorch.store.folder import open_store
from canitorch.subjects.cases.loading import load_table

OLD_SITE = [("index.html", "old"), ("cases/gone.html", "old")]


@pytest.fixture
def folder(tmp_path):
    folder = SiteFolder(tmp_path / "a site")
    folder.replace(OLD_SITE, "old")
    return folder


def test_an_earlier_site_is_replaced_whole(folder):
    (folder.path / ".DS_Store").touch()
    folder.replace([("index.html", "new")], "new")
    assert set(snapshot(folder.path.parent)) == {"a site/index.html", f"a site/{MANIFEST}"}
    assert folder.holds("new") and not folder.holds("old")


@pytest.mark.parametrize("stranger", ["notes.txt", "cases/mine.html", ".git/HEAD"])
def test_a_file_added_to_a_site_is_never_deleted(folder, stranger):
    (folder.path / stranger).parent.mkdir(exist_ok=True)
    (folder.path / stranger).write_text("mine")
    before = snapshot(folder.path)
    with pytest.raises(BadInput, match=stranger):
        folder.replace([("index.html", "new")], "new")
    assert snapshot(folder.path) == before


def test_a_file_added_while_rendering_is_never_deleted(folder):
    def files():
        (folder.path / "notes.txt").write_text("mine")
        yield "index.html", "new"

    with pytest.raises(BadInput, match="notes"):
        folder.replace(files(), "new")
    assert (folder.path / "notes.txt").exists() and folder.holds("old")


def test_a_file_and_the_working_directory_are_refused(folder, monkeypatch):
    with pytest.raises(BadInput, match="is a file"):
        SiteFolder(folder.index).replace([], "new")
    monkeypatch.chdir(folder.path)
    with pytest.raises(BadInput, match="working directory"):
        folder.replace([], "new")


def test_a_link_to_a_folder_stays_a_link(folder):
    link = folder.path.with_name("link")
    link.symlink_to(folder.path)
    SiteFolder(link).replace([("index.html", "new")], "new")
    assert link.is_symlink() and folder.index.read_text() == "new"


def test_a_full_disk_leaves_the_old_site_and_no_draft(folder):
    def files():
        yield "index.html", "new"
        raise OSError(errno.ENOSPC, "No space left on device")

    before = snapshot(folder.path.parent)
    with pytest.raises(CouldNotRun, match="No space left"):
        folder.replace(files(), "new")
    assert snapshot(folder.path.parent) == before


def test_the_files_that_hosting_needs_go_along(folder):
    (folder.path / "CNAME").write_text("torch.example.org")
    folder.replace([("index.html", "new")], "new")
    assert (folder.path / "CNAME").read_text() == "torch.example.org" and folder.holds("new")


@pytest.mark.parametrize("ending", ["new", "old"])
def test_a_stranger_s_folder_with_the_name_of_a_draft_stays(folder, ending):
    theirs = folder.path.with_name(f".site.a site.{ending}")
    theirs.mkdir()
    (theirs / "mine.html").touch()
    with pytest.raises(BadInput, match="mine"):
        folder.replace([("index.html", "new")], "new")
    assert (theirs / "mine.html").exists()


def test_the_draft_of_a_killed_run_is_cleared(folder):
    def files():
        yield "half.html", "half"
        os._exit(0)

    writer = multiprocessing.get_context("fork").Process(target=folder.replace, args=(files(), "x"))
    writer.start()
    writer.join()
    assert (folder.path.parent / ".site.a site.new/half.html").exists()
    folder.replace([("index.html", "new")], "new")
    assert set(snapshot(folder.path.parent)) == {"a site/index.html", f"a site/{MANIFEST}"}


def test_renders_at_once_leave_one_whole_site(folder):
    def render(name):
        SiteFolder(folder.path).replace([(f"{name}/{n}.html", name) for n in range(40)], name)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(render, "abcd"))
    files = snapshot(folder.path)
    del files[MANIFEST]
    assert len(files) == 40 and len(set(files.values())) == 1


def change_result(project):
    table = load_table(project)
    open_store(project).record(run_of(table.matrix, "2.0.0", observing(table.cases[0], KILLED)))


def reword(path, old, new):
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


CHANGES = {
    "result": change_result,
    "case": lambda p: reword(p.cases / "masks/test_winding.py", "Its cause", "Another"),
    "matrix": lambda p: reword(p.matrix_file, "cuda: 117", "cuda: 118"),
    "census": lambda p: reword(p.results / "census/names.jsonl", "approximate", "other"),
    "lost page": lambda p: (p.site / "about.html").unlink(),
}


def test_a_site_is_rendered_again_only_when_it_is_stale(tmp_path):
    project = sample_project(tmp_path)

    def renders():
        index = refresh_site(project, project.site)
        is_new = index.read_text("utf-8") != "seen"
        index.write_text("seen")
        return is_new

    assert renders()
    for name, change in CHANGES.items():
        assert not renders(), name
        change(project)
        assert renders(), name


@pytest.mark.parametrize("step", range(1, 7))
def test_a_signal_while_the_old_site_is_removed_blocks_no_later_run(folder, monkeypatch, step):
    folder.replace([(f"{name}.html", "old") for name in "abcde"], "old")
    steps, unlink = iter(range(1, 99)), os.unlink

    def interrupted(*arguments, **options):
        unlink(*arguments, **options)
        if next(steps) == step:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, "unlink", interrupted)
        folder.replace([("index.html", "new")], "new")
    folder.replace([("index.html", "newer")], "newer")
    assert set(snapshot(folder.path.parent)) == {"a site/index.html", f"a site/{MANIFEST}"}
