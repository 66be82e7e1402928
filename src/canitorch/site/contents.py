"""Every file of the site."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from jinja2 import Environment

from canitorch.answers.api.spelling import SPELLINGS
from canitorch.answers.census import Census
from canitorch.answers.fixes.installing import INSTALLERS
from canitorch.answers.fixes.remedy import remedy_for
from canitorch.answers.why.case_match import WITHOUT_A_FIX
from canitorch.core.errors import BadInput
from canitorch.core.grouping import grouped
from canitorch.core.matrix.loading import load_project_matrix
from canitorch.core.matrix.model import CellKey, Matrix
from canitorch.core.matrix.selectors import select_release
from canitorch.core.project import Project
from canitorch.core.published import Json
from canitorch.core.releases import minor_of
from canitorch.render.json import as_json
from canitorch.site import front_page
from canitorch.site.cases import exports, news, outcomes, timeline
from canitorch.site.cases.coverage import summed
from canitorch.site.cases.sheets import CaseSheet, case_sheets
from canitorch.site.census.installs import GPU_EXAMPLES, GPU_RULES
from canitorch.site.census.kept import census_part
from canitorch.site.census.name_groups import NameGroups
from canitorch.site.feed import feed_of
from canitorch.site.folder import File
from canitorch.site.identity import identity_of
from canitorch.site.search_index import search_files
from canitorch.site.templating import data_script, environment
from canitorch.store.folder import open_store
from canitorch.subjects.cases.changes import NewsKind
from canitorch.subjects.cases.loading import cases_of
from canitorch.subjects.cases.model import FOUNDING, KINDS
from canitorch.subjects.cases.snippets import key_lines, script_of
from canitorch.subjects.cases.table import Table
from canitorch.subjects.cases.verdicts import LABELS, WITHOUT_GPU_MEANS
from canitorch.subjects.checkpoints.reading import FAMILIES
from canitorch.subjects.installs.model import PLATFORM_NAMES
from canitorch.subjects.operators.model import DTYPES
from canitorch.subjects.values.ranking import AUDIENCES

STATIC = Path(__file__).parent / "static"


class Site:
    def __init__(self, project: Project) -> None:
        """Does all that is slow. The census comes first, while little else is in memory."""
        matrix, cases = load_project_matrix(project), cases_of(project)
        self._project, self._part = project, census_part(Census(matrix, open_store(project).layers))
        self._table = Table(matrix, cases, open_store(project).read())
        self._pages = _pages(self._table, self._part.for_pages)
        self._templates = _templates(self._table, [name for name, on in self._pages.items() if on])
        self._sheets = case_sheets(self._table, self._templates, f"{project.root} {self._pages}")

    def files(self) -> Iterator[File]:
        table, sheets, census = self._table, self._sheets, self._part.for_pages
        groups = NameGroups(table.cases, census["modules"])
        yield from self._part.files
        yield from self._rendered(groups)
        for case, sheet in zip(table.cases, sheets, strict=True):
            yield f"cases/{case.path.name}", case.content
            yield from sheet.files.items()
        yield "results.json.gz", exports.results_json(each.record for each in sheets)
        yield "results.csv", exports.results_csv(each.csv for each in sheets)
        rows = (row for each in sheets for row in each.markdown)
        yield "results.md", exports.results_markdown(table.matrix.devices, rows)
        yield data_script("upgrade", {"cases": [each.upgrade for each in sheets]})
        yield data_script("hints", {each.id: each.hints for each in sheets})
        yield data_script("names", groups.data(census["name_states"]))
        yield from search_files(table, sheets, census)
        shared = as_json(_for_every_page(table, census, self._pages), separators=(",", ":"))
        yield "data/site.js", f"canitorch.site={shared};\n"
        for path in sorted(STATIC.rglob("*.*")):
            yield f"static/{path.relative_to(STATIC).as_posix()}", path.read_bytes()

    def _rendered(self, groups: NameGroups) -> Iterator[File]:
        table, sheets, census = self._table, self._sheets, self._part.for_pages
        values = _overview(table, sheets, census)
        values |= {"table": table, "census": census, "name_groups": groups}

        def render(template: str, root: str = "", **own: object) -> str:
            return self._templates.get_template(template).render(values, root=root, **own)

        for page in self._pages:
            yield f"{page}.html", render(f"{page}.html")
        for torch in timeline.builds_of(table):
            yield f"releases/{torch}.html", render("release.html", "../", torch=torch)
        project = identity_of(self._project)
        feed = feed_of(project, table, sheets, values["coverage"], census["value_news"])
        yield "feed.xml", render("feed.xml", feed=feed)


def _pages(table: Table, census: Json) -> dict[str, bool]:
    """Whether each has anything to show. If not, it is still there, but nothing links to it."""
    builds = {cell.torch for cell in table.stored}
    return {
        "index": True,
        "stack": bool(census["stacks"]),
        "libraries": bool(census["libraries"]),
        "upgrade": len(builds) > 1 or len(census["name_releases"]) > 1,
        "values": bool(census["value_news"]),
        "checkpoints": bool(census["checkpoint_kinds"]),
        "releases": bool(builds or census["stacks"]),
        "api": bool(census["name_releases"]),
        "dtypes": bool(census["operators"]),
        "about": True,
    }


def _overview(table: Table, sheets: Sequence[CaseSheet], census: Json) -> Json:
    rows = {each.id: each.rows for each in sheets}
    changes = grouped((CellKey(e.torch, e.device), e) for sheet in sheets for e in sheet.news)
    coverage = summed(cell for each in sheets for cell in each.coverage)
    gaps = {
        device: {
            t: table.default_reason(device, t)
            for t in timeline.builds_of(table)
            if (t, device) not in coverage
        }
        for device in table.matrix.devices
    }
    reported = {
        torch for case in table.cases for each in case.meta.reported for torch in each.torch
    }
    known = {
        *reported,
        *(cell.torch for cell in table.stored),
        *census["stacks"],
        *census["name_news"],
    }
    return {
        "told_of": [torch for torch in timeline.builds_of(table) if torch in known],
        "gaps": gaps,
        "rows": [rows[case.id] for case in front_page.most_met_first(table.cases)],
        "leading": len(front_page.LEADING),
        "coverage": coverage,
        "previous": news.previous_releases(table),
        "news": {cell: news.by_kind(own) for cell, own in changes.items()},
    }


def _for_every_page(table: Table, census: Json, pages: dict[str, bool]) -> Json:
    builds = timeline.builds_of(table)
    of_operators = (torch for each in census["operators"].values() for torch in each)
    return {
        "builds": builds,
        "choices": list(dict.fromkeys([*reversed(table.releases), *builds, *of_operators])),
        "known": table.known,
        "releases": _release_spellings(table.matrix),
        "pages": pages,
        "libraries": list(census["libraries"]),
        "names": SPELLINGS,
        "gpus": GPU_RULES,
    }


def _release_spellings(matrix: Matrix) -> dict[str, str]:
    """What `--torch` takes for each release."""
    found = {}
    for each in [*matrix.names, *map(minor_of, matrix.names), "latest"]:
        with suppress(BadInput):  # a profile of that name may hold several
            found[each] = select_release(matrix, each)
    return found


def _templates(table: Table, offered: Sequence[str]) -> Environment:
    templates, builds = environment(), timeline.builds_of(table)
    templates.filters |= {"count_cases": news.count_cases}
    templates.globals |= {
        "offered": offered,
        "devices": table.matrix.devices,
        "builds": builds,
        "ticks": front_page.ticks_of(builds, table.releases),
        "ticks_of": front_page.ticks_of,
        "founding": FOUNDING,
        "statuses": LABELS,
        "change_kinds": KINDS,
        "kinds": list(NewsKind),
        "dtypes": DTYPES,
        "audiences": AUDIENCES,
        "checkpoint_families": FAMILIES,
        "platforms": PLATFORM_NAMES,
        "installers": list(INSTALLERS),
        "gpus": GPU_EXAMPLES,
        "without_a_fix": WITHOUT_A_FIX,
        "without_gpu_means": WITHOUT_GPU_MEANS,
        "key_lines": key_lines,
        "script_of": script_of,
        "remedy_for": remedy_for,
        "positions": timeline.positions,
        "outcomes": outcomes,
    }
    return templates
