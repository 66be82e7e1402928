"""What a repro's badge says. It speaks of measurements only."""

from dataclasses import dataclass

from canitorch.subjects.cases.history import History, histories
from canitorch.subjects.cases.model import Case, Check
from canitorch.subjects.cases.table import Table
from canitorch.subjects.cases.verdicts import Status

LABEL, UNKNOWN = "#3b4252", "#676e7b"
COLOURS = {"fails": "#c22f2f", "changed": "#3f6193", "warns": "#8a6500", "works": "#1c7a43"}
MAX_RANGES_LENGTH = 32
CHARACTER_WIDTH, PADDING = 6.3, 7


@dataclass(frozen=True)
class Segment:
    text: str
    colour: str
    x: int

    @property
    def text_width(self) -> int:
        return round(len(self.text) * CHARACTER_WIDTH)

    @property
    def end(self) -> int:
        return self.x + self.text_width + 2 * PADDING


def badge_of(table: Table, case: Case, check: Check) -> list[Segment]:
    measured = [] if check.is_analogue else histories(table, case, check)
    parts = [_part(table, check, each) for each in measured]
    segments = [Segment("torch", LABEL, 0)]
    for text, colour in parts or [("no measured verdict", UNKNOWN)]:
        segments.append(Segment(text, colour, segments[-1].end))
    return segments


def _part(table: Table, check: Check, history: History) -> tuple[str, str]:
    device = history.device.upper()
    if check.change == "misuse" and not history.working:
        return f"{device} misuse: no release helps", UNKNOWN
    is_silent = history.failing == history.releases_with([Status.WRONG])
    failure = "changed" if check.change == "deliberate" and is_silent else "fails"
    told = {failure: history.failing, "warns": history.warning, "works": history.working}
    verb, members = next(each for each in told.items() if each[1])
    where = str(table.known.of(members))
    if len(where) > MAX_RANGES_LENGTH:
        where = f"{len(members)} of {len(history.failing) + len(history.working)} releases"
    return f"{device} {verb} on {where}", COLOURS[verb]
