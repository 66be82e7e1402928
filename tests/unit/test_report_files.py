"""What the site says to machines, and what its pages are built from."""

import csv
import gzip
import json
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from packaging.specifiers import SpecifierSet
from rendered import as_document
from sample_site import FORMULA, GPU, MARKUP, NIGHTLY, rendered, sample_project
from stored import KILLED, observing, run_of
from support import snapshot

from canitorch.answers.fixes.remedy import remedy_for
from canitorch.answers.show.records import case_records
from canitorch.core.matrix.loading import load_matrix
from canitorch.site.cases import sheets
from canitorch.site.cases.news import what_differs
from canitorch.site.cases.outcomes import commands
from canitorch.site.cases.timeline import hint, timeline
from canitorch.store.folder import open_store
from canitorch.subjects.cases.loading import load_table
from canitorch.subjects.cases.reading import read_case
from canitorch.subjects.cases.verdicts import Status, Verdict

ATOM = {"": "http://www.w3.org/2005/Atom"}


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    return sample_project(tmp_path_factory.mktemp("sample"))


@pytest.fixture(scope="module")
def site(sample):
    return rendered(sample)


@pytest.fixture(scope="module")
def table(sample):
    return load_table(sample)


@pytest.fixture(scope="module")
def winding(table):
    return next(case for case in table.cases if case.id == "winding")


def test_equal_neighbours_fold_but_a_nightly_never_joins_a_release(table, winding):
    folded = timeline(table, winding, winding.checks[0], "cpu").spans
    assert [(span.releases, span.value.label) for span in folded] == [
        (("0.4.1",), "not-run"),
        (("1.0.0",), "ok"),
        (("1.1.0", "1.2.0"), "error"),
        (("1.10.0",), "wrong"),
        (("2.0.0",), "ok"),
        ((NIGHTLY,), "ok"),
    ]


def test_a_claim_fills_a_gap_of_one_repro_and_never_hides_a_measurement(table, winding):
    first, second = (timeline(table, winding, check, "cuda") for check in winding.repros)
    assert [each.value.mark for each in first.spans] == [
        "suspect",
        *["not-run"] * 3,
        "fails",
        "not-run",
    ]
    assert GPU in next(hint(table, first, first.spans[-2]))
    assert not any(each.value.claim for each in second.spans)


def test_the_specifier_admits_only_releases_measured_to_pass(table, winding):
    (pin,) = remedy_for(table, winding, winding.checks[0]).pins
    admitted = SpecifierSet(pin.specifier).filter([*table.known, "9.0.0"])
    assert (pin.device, list(admitted)) == ("cpu", ["1.0.0", "2.0.0"])


def test_each_cell_has_the_command_that_measures_it_again(table, winding):
    start = "canitorch run --case winding --torch"
    assert {each: on for each, on in commands(table, winding).items() if "cpu" in each} == {
        f"{start} RELEASE --source pytorch --device cpu --force": ["0.4.1"],
        f"{start} RELEASE --device cpu --force": ["1.0.0", "1.1.0", "1.2.0", "1.10.0", "2.0.0"],
        f"{start} nightly --device cpu --force": [NIGHTLY],
    }


def test_the_json_is_that_of_show(site, table):
    expected = {"cases": as_document(case_records(table))}
    assert json.loads(gzip.decompress((site / "results.json.gz").read_bytes())) == expected


def test_the_csv_has_every_cell_and_no_live_formula(site, table):
    with (site / "results.csv").open(newline="", encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream))
    cells = {(row["case"], row["check"], row["torch"], row["device"]): row for row in rows}
    assert len(cells) == len(rows) == 5 * (7 + 6)
    assert cells["hostile", "test_it", "1.0.0", "cpu"]["message"] == f"'{FORMULA}"
    assert MARKUP in cells["hostile", "test_it", "2.0.0", "cpu"]["message"]
    assert cells["winding", "test_first", "2.0.0", "cuda"]["gpu"] == GPU
    assert cells["winding", "test_first", "0.4.1", "cuda"]["status"] == "not-run"
    assert cells["stéady", "test_it", "1.0.0", "cpu"]["disputed"] == "true"
    assert not [text for row in rows for text in row.values() if text.startswith(tuple("=+-@"))]


def test_the_markdown_holds_no_markup_from_a_case(site):
    tokens = (
        MarkdownIt("commonmark").enable("table").parse((site / "results.md").read_text("utf-8"))
    )
    inline = [child for token in tokens for child in token.children or ()]
    assert {each.type for each in inline} == {"text", "strong_open", "strong_close"}
    assert any(f"{MARKUP} {{{{7*7}}}} [a](javascript:b) | `c`" in each.content for each in inline)
    assert sum(token.type == "td_open" for token in tokens) == 4 * 4


def test_the_feed_has_each_releases_news_and_the_stores_transitions(site):
    entries = ElementTree.parse(site / "feed.xml").findall("entry", ATOM)
    told = {each.findtext("title", namespaces=ATOM): "".join(each.itertext()) for each in entries}
    assert "ok → error" in told["torch 1.1.0 on cpu: 1 check changed on a rerun"]
    assert MARKUP in told["torch 1.2.0 on cpu, against 1.1.0: fixed 1, fails differently 1"]
    silent = "torch 1.10.0 on cpu, against 1.2.0: newly fails 1, changed silently 1, newly warns 1"
    assert "error → wrong" in told[f"{silent}, changed values 1"]
    assert len({each.findtext("id", namespaces=ATOM) for each in entries}) == len(entries) == 6
    updated = [each.findtext("updated", namespaces=ATOM) for each in entries]
    assert updated == sorted(updated, reverse=True)
    assert not [each for entry in entries for each in entry.iter() if "script" in each.tag]


def test_the_feed_opens_with_the_newest_release_and_has_its_projects_own_ids(site, tmp_path):
    def entries(folder, field):
        found = ElementTree.parse(folder / "feed.xml").findall("entry", ATOM)
        return [each.findtext(field, namespaces=ATOM) for each in found]

    assert next(each for each in entries(site, "title") if "against" in each).startswith("torch 2.")
    other = rendered(sample_project(tmp_path / "another team"))
    assert entries(other, "title") == entries(site, "title")
    assert set(entries(other, "id")).isdisjoint(entries(site, "id"))


def test_two_long_failures_are_cut_where_they_differ():
    start = "the same long beginning " * 20
    sides = what_differs(*(Verdict(Status.ERROR, f"{start}{end}") for end in ("Long", "Byte")))
    assert [each[-14:] for each in sides] == ["beginning Long", "beginning Byte"]


def test_a_badge_tells_only_measurements_as_text(site):
    def texts(case):
        badge = ElementTree.parse(site / f"badges/{case}.svg")
        assert {each.tag.partition("}")[2] for each in badge.iter()} <= {
            "svg",
            "title",
            "clipPath",
            "g",
            "rect",
            "text",
        }
        return [each.text for each in badge.iter() if each.text and each.text.strip()]

    assert texts("winding")[2:] == ["CPU fails on 1.1.0\u20131.2.0, 1.10.0", "CUDA fails on 2.0.0"]
    assert texts("winding/test_second")[2:] == ["CPU fails on 1.10.0", "CUDA fails on 2.0.0"]
    assert texts("stéady")[2:] == ["CPU works on 5 of 5 releases"]
    assert texts("hostile")[0].startswith(MARKUP)


def test_no_control_character_reaches_a_page(site):
    for path in set(site.rglob("*.*")) - {site / "results.json.gz"}:
        assert not set(path.read_text("utf-8")) & set("\x1b\x07\u202e"), path


def test_the_same_input_gives_the_same_bytes(sample, site):
    before = snapshot(site)
    assert snapshot(rendered(sample)) == before


def test_after_a_change_the_site_is_that_of_a_first_render(tmp_path, monkeypatch):
    project, rendered_anew = sample_project(tmp_path / "project"), []
    rendered(project)
    path = project.cases / "masks/test_winding.py"
    path.write_text(path.read_text().replace("Call it again.", "Call it twice."))
    matrix, steady = load_matrix(project.matrix_file), read_case(project.cases / "test_stéady.py")
    open_store(project).record(run_of(matrix, "1.2.0", observing(steady, KILLED), day=3))
    sheet_of = sheets._sheet
    monkeypatch.setattr(sheets, "_sheet", lambda *e: rendered_anew.append(e[1].id) or sheet_of(*e))
    again = snapshot(rendered(project))
    assert sorted(rendered_anew) == ["stéady", "winding"]
    monkeypatch.setenv("CANITORCH_CACHE", str(tmp_path / "another cache"))
    assert snapshot(rendered(project)) == again
