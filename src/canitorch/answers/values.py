"""The calls whose values changed between releases, for `values`, `api`, `diff` and the site."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from canitorch.answers.api.spelling import forms_of
from canitorch.core.errors import BadInput
from canitorch.core.matrix.selectors import select_release
from canitorch.core.published import internal
from canitorch.core.release_spelling import names_a_release
from canitorch.core.releases import ReleaseSet
from canitorch.core.text import counted, without_accents
from canitorch.render.blocks import GAP, Blocks, Code, Line, Styled, quoted
from canitorch.subjects.values.examples import call_script, inputs_of, kind_of, sides
from canitorch.subjects.values.families import family_of
from canitorch.subjects.values.findings import MASKS, ValueFinding, all_findings, findings_between
from canitorch.subjects.values.ranking import AUDIENCES, rarity, unspecified
from canitorch.subjects.values.reading import CallChange, ValueCensus
from canitorch.subjects.values.streams import Stream, streams

FINDING_ID = re.compile(r"([a-z][a-z0-9-]*)-(\d+\.\d+\.\d+)")
MAX_SHOWN = 100
MOST_FINDINGS = 10
NO_JUDGEMENT = "Each side was measured on the CPU. They differ; that does not say which is right."
BY_VENDOR = (
    "On 1.x, dropout's stream depends on the CPU's vendor, so yours may differ: "
    "https://github.com/pytorch/pytorch/pull/7171"
)


@dataclass(frozen=True)
class ChangedValue:
    """A finding, by the call that most people would meet."""

    id: str
    subject: str
    release: str
    before: str
    after: str
    call: str  # with `inputs` and `script`, its example
    inputs: list[str]
    kind: str  # value, gradient, random stream, dtype or shape
    audience: str  # ordinary inputs, edge inputs, extreme values, or NaN or infinity
    was: str  # on `before`
    is_: str  # on `after`
    script: str
    names: list[str]  # all that changed with it
    calls: int  # how many changed with it
    unspecified: str | None
    depends_on_cpu: bool
    marks: list[str]

    @classmethod
    def of(cls, finding: ValueFinding) -> "ChangedValue":
        example = finding.example
        was, now = sides(example.difference)
        return cls(
            id=finding.id,
            subject=finding.subject,
            release=finding.release,
            before=example.before,
            after=example.after,
            call=example.call.expression,
            inputs=inputs_of(example),
            kind=kind_of(example),
            audience=AUDIENCES[rarity(example)],
            was=was,
            is_=now,
            script=call_script(example),
            names=finding.names,
            calls=len(finding.changes),
            unspecified=unspecified(example),
            depends_on_cpu=bool(example.instruction_sets),
            marks=_marks(example),
        )

    def example(self) -> Blocks:
        inputs = f", where {'; '.join(self.inputs)}" if self.inputs else ""
        yield Line(quoted(self.call + inputs), style="faint", indent=4)
        width = max(len(self.before), len(self.after))
        for torch, value in ((self.before, self.was), (self.after, self.is_)):
            yield Line(f"{torch:<{width}}  ", quoted(value), indent=4)
        yield from (Line(each, style="caution", indent=4) for each in self.marks)

    def view(self) -> Blocks:
        yield Line(f"{self.subject}: another {self.kind} from {self.release}", style="strong")
        yield from self.example()
        calls = f"{counted(self.calls, 'call')} changed, of: {', '.join(self.names)}"
        yield from (GAP, Line(calls), GAP, Code(self.script, style=""))
        extras = " --with torchvision" if "torchvision" in self.script else ""
        yield Line(
            f"To see it: canitorch values {self.id} --script | canitorch try - "
            f"--torch {self.before},{self.after}{extras}"
        )


def listed_values(findings: Sequence[ChangedValue], rest: str | None) -> Blocks:
    """`rest` says how to list all, if only the first few are to be shown."""
    for each in findings[: MOST_FINDINGS if rest else None]:
        about = f"  {each.subject}: {each.kind}, {each.audience}"
        yield from (Line(quoted(each.id, "strong"), about, indent=2), *each.example())
    if rest and (more := len(findings[MOST_FINDINGS:])):
        yield Line(f"And {more:,} more, which fewer would meet: {rest}", indent=2)


@dataclass(frozen=True)
class ValuesAnswer:
    findings: list[ChangedValue]
    releases: ReleaseSet
    is_narrowed: bool = internal()

    @property
    def only(self) -> ChangedValue | None:
        return self.findings[0] if self.is_narrowed and len(self.findings) == 1 else None

    def view(self) -> Blocks:
        if self.only:
            yield from self.only.view()
            return
        found, measured = len(self.findings), counted(len(self.releases), "release")
        yield Line(f"{counted(found, 'finding')} on {measured}. {NO_JUDGEMENT}")
        rest = None if self.is_narrowed else "give a name or a release, or use --json"
        yield from listed_values(self.findings, rest)


@dataclass(frozen=True)
class StreamsAnswer:
    streams: list[Stream]
    cpus: list[str]

    def view(self) -> Blocks:
        for each in self.streams:
            yield Line(Styled(f"{each.label:<26}", "strong"), "  |  ".join(map(str, each.groups)))
        yield from (GAP, Line(f"Measured on: {', '.join(self.cpus)}."), Line(BY_VENDOR))


def values_answer(values: ValueCensus, what: str | None, since: str | None) -> ValuesAnswer:
    found = _search(_taken(values), what, since)
    return ValuesAnswer(list(map(ChangedValue.of, found)), values.releases, what is not None)


def streams_answer(values: ValueCensus) -> StreamsAnswer:
    return StreamsAnswer(streams(_taken(values)), sorted(set(values.cpus.values())))


def _taken(values: ValueCensus) -> ValueCensus:
    if not values.releases:
        raise BadInput("this store holds no census of values", "Take one with `canitorch census`.")
    return values


def _marks(example: CallChange) -> list[str]:
    marks = []
    if open_question := unspecified(example):
        marks.append(f"Unspecified: {open_question}.")
    if forced := example.instruction_sets:
        marks.append(f"Depends on the CPU: forcing {' or '.join(forced)} gives another result.")
    if example.on_two_cpus:
        marks.append("The two sides were measured on different CPUs, which may be the cause.")
    if "picture" in example.call.inputs:
        marks.append("It goes through Pillow, whose version may be the cause.")
    is_masked = kind_of(example) == "random stream" and family_of(example.call.name) in MASKS
    if is_masked and example.before.startswith("1.") != example.after.startswith("1."):
        marks.append(BY_VENDOR)
    return marks


def _search(values: ValueCensus, what: str | None, since: str | None) -> list[ValueFinding]:
    is_release = bool(what and names_a_release(what))
    if since and not is_release:
        raise BadInput("--from needs a second release", "Write it like: values 2.6 --from 1.13.")
    if what is None:
        return all_findings(values)
    if is_release:
        after = _measured(values, what)
        if since:
            return findings_between(values, _measured(values, since), after)
        return [each for each in all_findings(values) if each.release == after]
    if match := FINDING_ID.fullmatch(what):
        return _with_id(values, *match.groups())
    written = [*forms_of(what), what][0]
    family = family_of(re.sub(r"^transforms\.", "torchvision.transforms.", written))
    every = all_findings(values)
    if values.has(lambda name: family_of(name) == family):
        return [each for each in every if family in map(family_of, each.names)]
    words = searched_as(written.rpartition(".")[2] if "." in written else what).split()
    if titled := [e for e in every if words and all(w in searched_as(e.subject) for w in words)]:
        return titled
    raise BadInput(f"the census of values makes no call of '{what[:MAX_SHOWN]}'", "Check the name.")


def searched_as(text: str) -> str:
    return without_accents(text).lower().replace("_", "")


def _with_id(values: ValueCensus, word: str, release: str) -> list[ValueFinding]:
    """`api` names a finding after the operator asked about, which may be folded into another."""
    of_release = [each for each in all_findings(values) if each.release == release]
    found = [each for each in of_release if each.cause.word == word]
    found = found or [each for each in of_release if word in map(family_of, each.names)]
    if not found:
        raise BadInput(f"there is no finding {word}-{release}", f"Try: canitorch values {release}")
    return found[:1]


def _measured(values: ValueCensus, text: str) -> str:
    release = select_release(values.matrix, text)
    if release not in values.releases:
        raise BadInput(f"the values of {release} were not measured", "Use `canitorch census`.")
    return release
