"""What a case's badge says. It speaks of measurements only."""

from dataclasses import dataclass

from canitorch.catalog.model import Case
from canitorch.matrix.ranges import describe
from canitorch.report.outcomes import Standing, standings
from canitorch.results.table import Table

LABEL, FAILS, WORKS, UNKNOWN = "#3b4252", "#c22f2f", "#1c7a43", "#676e7b"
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


def badge_of(table: Table, case: Case) -> list[Segment]:
    parts = [_part(table, each) for each in standings(table, case)]
    segments = [Segment("torch", LABEL, 0)]
    for text, colour in parts or [("no measured verdict", UNKNOWN)]:
        segments.append(Segment(text, colour, segments[-1].end))
    return segments


def _part(table: Table, standing: Standing) -> tuple[str, str]:
    members = standing.failing or standing.working
    where = describe(members, table.releases)
    if len(where) > MAX_RANGES_LENGTH:
        where = f"{len(members)} of {len(standing.failing) + len(standing.working)} releases"
    verb, colour = ("fails", FAILS) if standing.failing else ("works", WORKS)
    return f"{standing.device.upper()} {verb} on {where}", colour
