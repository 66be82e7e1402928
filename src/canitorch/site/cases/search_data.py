"""What a search's card tells of one case, for any release and any of its messages."""

from collections.abc import Sequence

from canitorch.answers.fixes.remedy import remedy_for
from canitorch.answers.why import fitting
from canitorch.answers.why.case_match import on_releases
from canitorch.answers.why.index import KnownMessage
from canitorch.core.grouping import Numbered, grouped
from canitorch.core.published import Json
from canitorch.subjects.cases.model import Case, Check
from canitorch.subjects.cases.table import Table


def card_data(table: Table, case: Case, seen: Sequence[KnownMessage]) -> Json:
    return {
        "cause": case.cause.partition("\n\n")[0],
        "wordings": list(map(_wording, seen)),
        "repros": [_repro(table, case, check, seen) for check in case.subjects],
    }


def _wording(known: KnownMessage) -> Json:
    cells = known.measured | known.without_gpu | known.reported
    return {
        **fitting.wording_of(known),
        "checks": sorted(known.checks),
        "devices": sorted({cell.device for cell in cells}),
        "is_for_cuda": bool(known.without_gpu and not known.measured),
    }


def _repro(table: Table, case: Case, check: Check, seen: Sequence[KnownMessage]) -> Json:
    remedy, fixes = remedy_for(table, case, check), Numbered[tuple[str | None, ...]]()

    def fix_on(releases: set[str]) -> int:
        own = remedy.on(releases)
        fix = own.fix
        return fixes.number(
            (fix.what, fix.command, fix.caution, fix.evidence) if fix else (own.no_fix,)
        )

    yours = grouped((told, torch) for torch, told in on_releases(table, case, check).items())
    return {
        **fitting.repro_of(table, case, check),
        "name": check.name,
        "is_analogue": check.is_analogue,
        "lines": remedy.code,
        "fix": fix_on(set()),
        "fix_by_release": grouped((str(fix_on({torch})), torch) for torch in table.releases),
        "fix_by_wording": [
            fix_on({cell.torch for cell in each.measured | each.without_gpu}) for each in seen
        ],
        "fixes": fixes.values,
        "pins": remedy.pins,
        "pins_for_warning": remedy_for(table, case, check, for_warning=True).pins,
        "no_pin": remedy.no_pin,
        "yours": [(*told, releases) for told, releases in yours.items()],
    }
