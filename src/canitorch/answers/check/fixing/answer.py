"""The answer of `check --fix`, and the patch of `--diff`."""

import difflib
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import partial

from canitorch.answers.check.answer import CheckAnswer, Entry, Located, check_answer
from canitorch.answers.check.checking import CheckedCode
from canitorch.answers.check.fixing.rewriting import FixedLine, Rewriting
from canitorch.core.grouping import grouped
from canitorch.core.text import counted
from canitorch.render.blocks import GAP, Blocks, Heading, Line, quoted
from canitorch.source.python.outline import Place

NO_REWRITE = "no rewrite is known for it"
SHOWN_PLACES = 3
WHOLE_LINE = re.compile(rb"[^\n]*\n|[^\n]+")


@dataclass(frozen=True)
class LeftLine(Located):
    name: str
    case: str | None
    fails: bool  # or else it changes silently, or warns
    reason: str


@dataclass(frozen=True, kw_only=True, repr=False)
class FixAnswer(CheckAnswer):
    """The other fields are about the code as it is afterwards."""

    fixed: list[FixedLine]  # the edits. All other keys are about the rewritten code
    left: list[LeftLine]  # the other lines


def fix_answer(
    rewriting: Rewriting, checked: CheckedCode, is_saved: bool, everything: bool
) -> FixAnswer:
    after = check_answer(checked, everything)

    def left(entry: Entry, fails: bool) -> LeftLine:
        reason = rewriting.reason_for(Place(entry.path, entry.cell or 0, entry.line)) or NO_REWRITE
        name = entry.code or (f"{entry.name}({entry.keyword}=)" if entry.keyword else entry.name)
        return LeftLine(entry.path, entry.line, entry.cell, name, entry.case, fails, reason)

    lines = [left(each, True) for each in (*after.findings, *after.already_failing)]
    silent = ("behaviour", "default", "conditional") if checked.move else ()
    noted = ((each, left(each, False)) for each in after.notes if not each.minor)
    lines += [line for each, line in noted if each.kind in silent or "--" in line.reason]
    lines = list({(e.path, e.cell, e.line, e.case or e.name): e for e in reversed(lines)}.values())[
        ::-1
    ]
    own = {each.name: getattr(after, each.name) for each in fields(after)}
    own["view"] = partial(_view, rewriting.fixed, lines, after, is_saved, everything)
    return FixAnswer(**own, fixed=rewriting.fixed, left=lines)


def patch_of(rewriting: Rewriting) -> bytes:
    """As `git apply` and `patch -p1` take it, from the working directory."""
    lines: list[bytes] = []
    for file in rewriting.changed:
        name = os.fsencode(os.path.relpath(file.path).replace(os.sep, "/"))
        name += b"\t" if b" " in name else b""
        old, new = (WHOLE_LINE.findall(e or b"") for e in (rewriting.originals[file], file.content))
        lines += difflib.diff_bytes(difflib.unified_diff, old, new, b"a/" + name, b"b/" + name)
    unended = b"\n\\ No newline at end of file\n"
    return b"".join(each if each.endswith(b"\n") else each + unended for each in lines)


def _view(
    fixed: list[FixedLine],
    left: list[LeftLine],
    after: CheckAnswer,
    is_saved: bool,
    everything: bool,
) -> Blocks:
    files, failing = counted(len({e.path for e in fixed}), "file"), sum(e.fails for e in left)
    done = f"{'Made' if is_saved else 'Would make'} {counted(len(fixed), 'edit')} in {files}"
    others = f", and {len(left) - failing:,} to look at" if len(left) > failing else ""
    yield Line(
        f"{done if fixed else 'No edit'} for {after.targets}. "
        f"Left: {counted(failing, 'line')} that may fail{others}.",
        style="strong",
    )
    if fixed and is_saved:
        yield Heading("Fixed")
        for first, *more in grouped((each.case or each.name, each) for each in fixed).values():
            for each in [first, *more] if everything else [first]:
                before, written = (
                    quoted(" ".join(e.split())) for e in (each.code, each.replacement)
                )
                yield Line(f"{_place(each)}: ", before, " -> ", written, indent=2)
            yield from _also([] if everything else more, everything)
    if left:
        yield Heading("Left")
    for one, *rest in grouped(((e.case or e.name, e.fails, e.reason), e) for e in left).values():
        yield Line(f"{_place(one)}: ", quoted(one.name), " fails" if one.fails else "", indent=2)
        show = f" (canitorch show {one.case})" if one.case else ""
        yield Line(f"{one.reason}{show}", indent=6)
        yield from _also(rest, everything)
    yield from (GAP, *_beyond_torch(after))
    yield Line(
        "To see that it computes the same: canitorch try FILE --against HEAD --torch OLD,NEW"
    )


def _beyond_torch(after: CheckAnswer) -> Iterator[Line]:
    for (name, package, since, command), lines in grouped(
        ((e.name, e.package, e.since, e.command), e) for e in after.removed
    ).items():
        mend = f". This mends it: {command}" if command else ""
        yield Line(f"{_place(lines[0])}: {name} is gone from {package} {since}{mend}")
    for library in after.libraries:
        if failing := library.fails_beside & (after.targets or ()):
            yield Line(f"No fitting {library.package} ran beside torch {failing}.", style="bad")
        elif library.only_working:
            yield Line(f"Of {library.package}, only {library.only_working} ran there.", style="bad")
    if unread := {each.path for each in after.skipped if each.is_code}:
        yield Line(
            f"Not read: {counted(len(unread), 'file')}. `check` lists them.", style="caution"
        )


def _also(lines: "list[FixedLine] | list[LeftLine]", everything: bool) -> Iterator[Line]:
    shown = lines[: None if everything else SHOWN_PLACES]
    more = f" and {len(lines) - len(shown):,} more" if len(lines) > len(shown) else ""
    if shown:
        yield Line(f"also {', '.join(map(_place, shown))}{more}", style="faint", indent=6)


def _place(line: FixedLine | Located) -> str:
    return str(Place(line.path, line.cell or 0, line.line)).replace("\n", " ")
