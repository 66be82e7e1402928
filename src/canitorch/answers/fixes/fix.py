"""One thing to do. Every answer that advises does so with these."""

from collections.abc import Sequence
from dataclasses import dataclass

from canitorch.core.published import optional
from canitorch.core.releases import ReleaseSet
from canitorch.render.blocks import Blocks, Code, Prose

DOCTOR = "canitorch doctor"


@dataclass(frozen=True)
class Fix:
    what: str  # a sentence
    command: str | None = None  # or the lines to write
    replaces: str | None = optional()  # the lines that those take the place of
    caution: str | None = optional()
    evidence: str | None = optional()  # a sentence
    works_on: ReleaseSet | None = optional()  # the releases on which it was seen to work

    def view(self, indent: int = 0) -> Blocks:
        yield Prose(self.what, indent, "strong" if self.replaces else "")
        if self.replaces:
            yield Code(self.replaces, indent + 2, "before", "faint")
        if self.command:
            yield Code(self.command, indent + 2, "after" if self.replaces else "")
        if self.caution:
            yield Prose(f"Caution: {self.caution}", indent + 2, "caution")
        if self.evidence:
            yield Prose(self.evidence, indent + 2)


def fixes_view(fixes: Sequence[Fix]) -> Blocks:
    yield from (block for fix in fixes for block in fix.view())
