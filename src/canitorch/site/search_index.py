"""What the search box answers from: `why`'s own index and rules."""

from collections.abc import Iterator, Sequence

from canitorch.answers.fixes import allow_list
from canitorch.answers.fixes.fix import DOCTOR
from canitorch.answers.older import from_older_release, reported_working
from canitorch.answers.why import frames, paste
from canitorch.answers.why.case_match import NOT_EXPLAINED, WITHOUT_A_FIX
from canitorch.answers.why.index import search_parts
from canitorch.answers.why.matching import RULES
from canitorch.answers.why.phrases import PHRASES
from canitorch.answers.why.signs.table import HASHED, MAX_READINGS
from canitorch.core.grouping import grouped
from canitorch.core.published import Json
from canitorch.site.cases.sheets import CaseSheet
from canitorch.site.folder import File
from canitorch.site.templating import data_script, in_javascript
from canitorch.source.distributions import DISTRIBUTIONS
from canitorch.subjects.cases.table import Table
from canitorch.subjects.installs.model import SPELLINGS


def search_files(table: Table, sheets: Sequence[CaseSheet], census: Json) -> Iterator[File]:
    yield data_script("search", search_parts(table) | _rules(census))
    yield data_script("repros", {each.id: each.card for each in sheets})
    verified = [pair for each in sheets for pair in each.successors]
    told = [(name, fix) for name, fixes in census["successors"].items() for fix in fixes]
    yield data_script("successors", grouped([*verified, *told]))
    older = {
        name: (case.id, from_older_release(releases))
        for case in table.cases
        for repro in case.repros
        if (releases := reported_working(case, repro))
        for name in repro.apis
    }
    yield data_script("older", older)


def _rules(census: Json) -> Json:
    versions = {"stated": paste.VERSION, "bare": paste.BARE_VERSION, "history": paste.HISTORY}
    return {
        "rules": RULES,
        "versions": {name: in_javascript(each.pattern) for name, each in versions.items()},
        "census": PHRASES | {"doctor": DOCTOR},
        "yours": {"without_a_fix": WITHOUT_A_FIX, "not_explained": NOT_EXPLAINED},
        "value titles": census["value_titles"],
        "platforms": SPELLINGS,
        "frames": {
            "frame": in_javascript(frames.FRAME.pattern),
            "installed": frames.INSTALLED.pattern,
            "standard": frames.STANDARD.pattern.removeprefix("(?i)"),
            "between": frames.BETWEEN,
            "distributions": DISTRIBUTIONS,
        },
        "allow list": {
            "refused": allow_list.REFUSED,
            "dangerous": allow_list.DANGEROUS,
            "line": allow_list.NAMES_LINE,
            "refusal": f"No workaround: {allow_list.DO_NOT_LOAD}",
        },
        "stack": {
            **PHRASES["set-up"],
            # As lists, since the first that fits counts.
            **{key: list(PHRASES["set-up"][key].items()) for key in ("platforms", "installers")},
            "readings": MAX_READINGS,
            "hashed": HASHED,
            "signs": census["signs"],
        },
    }
