"""Reads the code, and weighs all that stands between it and each release."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import NamedTuple

from canitorch.answers.census import Census, load_census
from canitorch.answers.check.case_links import CaseLinks
from canitorch.answers.check.findings import Excused, Finding, Weighing
from canitorch.answers.check.library_imports import LibraryImports, library_imports
from canitorch.answers.check.notes import Note, Notes, Running
from canitorch.answers.check.obstacles import Obstacles, missing_header
from canitorch.answers.check.pin_conflicts import Conflict, conflicts
from canitorch.answers.check.removals import Removal, removals
from canitorch.answers.check.summaries import read_code
from canitorch.answers.check.summary import WrittenFor, best_release, is_meant, written_for
from canitorch.core.errors import BadInput, CouldNotRun
from canitorch.core.matrix.selectors import select_release, select_releases
from canitorch.core.project import Project
from canitorch.core.releases import ReleaseSet
from canitorch.source.files import Ignores, Skipped, Sources, find_sources
from canitorch.source.matching import Found, FoundText, PatternMatch, Rule
from canitorch.source.native import NativeReading, read_native
from canitorch.source.python.outline import Place
from canitorch.source.python.reading import CodeLine, Reading
from canitorch.source.python.summary import Use
from canitorch.source.requirements.pins import DeclaredPin, of_torch, read_declared
from canitorch.source.rewriting.examples import Example, example_of
from canitorch.subjects.names.reading import NameCensus
from canitorch.subjects.rewrites.reading import Choice

Move = tuple[str, str]  # from one release to another


class Rewritable(NamedTuple):
    rule: Rule
    place: Place
    on: frozenset[str]  # the releases on which its line runs
    match: PatternMatch | None = None  # None: its rule is for a name


@dataclass(frozen=True)
class CheckedCode:
    known: ReleaseSet
    measured: ReleaseSet
    targets: ReleaseSet | None  # as asked for with --torch or --to
    move: Move | None
    possible: ReleaseSet
    at_risk: ReleaseSet  # among the possible
    findings: list[Finding]  # with targets, only those that stand in their way
    already_failing: list[Finding]  # on both ends of a move
    notes: list[Note]
    declared: list[DeclaredPin]
    conflicts: list[Conflict]
    libraries: list[LibraryImports]
    written_for: WrittenFor | None
    best: str | None
    skipped: list[Skipped]
    files: int
    lines: int
    excused: list[Excused]  # lines that some release would fail, but for a guard
    census: NameCensus
    removals: list[Removal]
    rewritable: list[Rewritable]
    columns: Mapping[tuple[Place, str], tuple[int, int]]  # by a line, and a name or case on it

    @cached_property
    def unmeasured(self) -> ReleaseSet:
        return self.known - self.measured

    @cached_property
    def ruled_out(self) -> ReleaseSet:
        return self.measured - self.possible

    def describe(self, name: str, releases: Collection[str]) -> str:
        """For a companion's name, with that companion's versions."""
        is_companions = name.partition(".")[0] in self.census.packages
        return self.census.describe(name if is_companions else "torch", releases)

    @property
    def guarded(self) -> int:
        return len({each.place for each in self.excused})

    @property
    def blocked_targets(self) -> ReleaseSet:
        blocked = {torch for each in self.findings for torch in each.obstacle.lacking}
        blocked |= {torch for each in self.libraries for torch in each.fails_beside}
        return self.known.of(self.targets or ()) & blocked

    @cached_property
    def bounds(self) -> list[Finding]:
        """The findings that set the range's edges, or else a few that leave no release together."""
        ruling = [each for each in self.findings if each.rules_out]
        if not self.possible:
            return _conflict(ruling)
        neighbours = list(zip(self.measured, self.measured[1:], strict=False))
        edges = {t for pair in neighbours if set(pair) & set(self.possible) for t in pair}
        return [each for each in ruling if each.obstacle.lacking & edges]


def check_paths(
    project: Project,
    paths: Sequence[Path],
    selector: str | None,
    move: Move | None = None,
    within: Path | None = None,
) -> CheckedCode:
    """The rest of the folder `within` is read for its guards and callers, and is not judged."""
    return Checker(project, selector, move).check(sources_at(paths, within))


def sources_at(
    paths: Sequence[Path], within: Path | None, exclude: Ignores = (), piped: bytes | None = None
) -> Sources:
    sources = find_sources(paths, within, exclude, piped)
    if not (sources.code or sources.native or sources.declarations):
        names = ", ".join(map(str, paths[:3]))
        raise BadInput(f"there is no Python file or notebook in {names}", "Check the path.")
    return sources


class Checker:
    def __init__(self, project: Project, selector: str | None, move: Move | None) -> None:
        self.census = load_census(project)
        names = self.census.names
        self.move = move and (_one_release(names, move[0]), _one_release(names, move[1]))
        self.targets = targets_of(names, self.move[1] if self.move else selector)
        self.links = CaseLinks(project, names)

    def check(self, sources: Sources) -> CheckedCode:
        sources = replace(sources, skipped=list(sources.skipped))
        return _answer(sources, self.census, self.links, self.targets, self.move)


def _answer(
    sources: Sources,
    census: Census,
    links: CaseLinks,
    targets: ReleaseSet | None,
    move: Move | None,
) -> CheckedCode:
    names, measured = census.names, census.names.releases
    reading = read_code(sources.code, links, sources.context)
    sources.skipped += reading.skipped
    native = read_native(sources.native, links.rules, sources.skipped)
    if not (reading.files or native.files) and sources.skipped and (sources.code or sources.native):
        first = sources.skipped[0]
        raise BadInput(f"no file could be read. {first.path}: {first.reason}")
    if sources.context:
        native = native.without(sources.context)
    weighing = Weighing(reading, names, links)
    uses = _weigh_uses(reading, weighing, names)
    start, ends = move[0] if move else None, tuple(targets or measured[-1:])
    choose = cache(partial(census.rewrites.choose, start=start, targets=ends))
    in_python = [(_in_its_form(e, choose), line) for e, line in reading.matches(links.rules)]
    matches = _weigh_patterns(in_python, native, weighing, census)
    every = weighing.findings(targets or measured)
    ruled_out = {torch for each in every if each.rules_out for torch in each.obstacle.lacking}
    risky = {torch for each in every for torch in each.obstacle.lacking}
    possible = measured - ruled_out
    span: list[str] = measured & {*possible, *(targets or ())}
    if not targets:  # up to the newest, which the answer speaks of
        span = measured[measured.index(span[0]) if span else 0 :]
    notes = Notes(census, links, move or span, bool(move)).of(uses, matches)
    pins = read_declared(sources.declarations, sources.skipped, census.matrix.other_packages)
    declared = of_torch(pins)
    written = written_for(census.known, measured, every, declared)
    if not move:
        notes = [
            n for n in notes if n.change.kind != "behaviour" or not is_meant(links, n.link, written)
        ]
        every = [_without_advice(f) if is_meant(links, f.link, written) else f for f in every]
    in_the_way = [f for f in every if not targets or f.obstacle.lacking.intersection(targets)]
    already = [each for each in in_the_way if move and move[0] in each.obstacle.lacking]
    return CheckedCode(
        known=census.known,
        measured=measured,
        targets=targets,
        move=move,
        possible=possible,
        at_risk=possible & risky,
        findings=[each for each in in_the_way if not (move and move[0] in each.obstacle.lacking)],
        already_failing=already,
        notes=notes,
        declared=declared,
        conflicts=conflicts(pins, census),
        libraries=list(library_imports(reading, pins, census, targets or ())),
        written_for=written,
        best=best_release(measured, every, notes, written),
        skipped=[each for each in sources.skipped if each.path not in sources.context],
        files=reading.files + native.files,
        lines=reading.lines + native.lines,
        census=names,
        removals=removals(reading, census, targets) if targets else [],
        rewritable=[*_rewritable(matches), *_moved_names(uses, links)],
        columns=_columns(
            uses,
            matches,
            {p for each in every for p in each.places}.union(*(each.places for each in notes)),
        ),
        excused=sorted(weighing.excused, key=lambda each: each[:2]),
    )


def _columns(
    uses: Mapping[Use, list[Running]],
    matches: Sequence[tuple[PatternMatch, Running]],
    places: set[Place],
) -> dict[tuple[Place, str], tuple[int, int]]:
    named = [(use.name, e) for use, lines in uses.items() for e in lines if e.place in places]
    named += [(match.rule.case, line) for match, line in matches]
    leftmost_last = sorted(named, key=lambda each: each[1].columns, reverse=True)
    return {(line.place, name): line.columns for name, line in leftmost_last}


def _rewritable(matches: Sequence[tuple[PatternMatch, Running]]) -> Iterator[Rewritable]:
    return (
        Rewritable(match.rule, line.place, line.on, match) for match, line in matches if match.found
    )


def _moved_names(uses: Mapping[Use, list[Running]], links: CaseLinks) -> Iterator[Rewritable]:
    for rule in (each for each in links.rules if each.pattern.name):
        own = (use for use in uses if f"{use.name}.".startswith(f"{rule.pattern.name}."))
        # Where an import has bound the name, that line answers for it.
        own = (use for use in own if len(use.bound or "") < len(str(rule.pattern.name)))
        yield from (Rewritable(rule, line.place, line.on) for use in own for line in uses[use])


def _without_advice(finding: Finding) -> Finding:
    """The case's advice would bring back the older value."""
    edits = {p: each and each._replace(replacement=None) for p, each in finding.edits.items()}
    link = finding.link and replace(finding.link, workaround=None)
    return replace(finding, edits=edits, link=link, story="")


def _weigh_uses(
    reading: Reading, weighing: Weighing, census: NameCensus
) -> dict[Use, list[Running]]:
    lines, obstacles = reading.uses(), Obstacles(census)
    for use, found in lines.items():
        for obstacle in obstacles.of(use):
            for line in found:
                weighing.add(obstacle, line)
    return {
        use: [Running(line.place, weighing.runs_on(line), line.columns) for line in found]
        for use, found in lines.items()
    }


def _in_its_form(match: PatternMatch, choose: Callable[[Example], Choice]) -> PatternMatch:
    """Of several, the one that `--fix` would write. The others may give another result."""
    if len(match.forms) < 2 or not isinstance(match.found, Found):
        return match
    form = choose(example_of(match.rule.pattern, match.found.code)).form
    return match if form is None else match._replace(replacement=match.forms[form])


def _weigh_patterns(
    in_python: Sequence[tuple[PatternMatch, CodeLine]],
    native: NativeReading,
    weighing: Weighing,
    census: Census,
) -> list[tuple[PatternMatch, Running]]:
    running = []
    for match, line in in_python:
        running.append((match, Running(line.place, weighing.runs_on(line), line.columns)))
        if obstacle := weighing.obstacle_of(match.rule):
            weighing.add(obstacle, line, match)
    for match, place, guard in native.matches:
        columns = (match.found.column + 1, 0) if isinstance(match.found, FoundText) else (0, 0)
        on = frozenset(() if guard else census.names.releases)
        running.append((match, Running(place, on, columns)))
        if obstacle := weighing.obstacle_of(match.rule):
            weighing.add_native(obstacle, place, guard, match)
    explained = {place for match, place, _ in native.matches if weighing.obstacle_of(match.rule)}
    for header, place, guard in native.includes:
        if place not in explained and (obstacle := missing_header(header, census)):
            weighing.add_native(obstacle, place, guard, None)
    return running


def _one_release(census: NameCensus, written: str) -> str:
    release = select_release(census.matrix, written)
    targets_of(census, release)
    return release


def targets_of(census: NameCensus, selector: str | None) -> ReleaseSet | None:
    """A range may include releases that were never measured. One asked for by name may not."""
    if not census.releases:
        raise CouldNotRun("this store has no census", "Run `canitorch census --torch all`.")
    if selector is None:
        return None
    selected = select_releases(census.matrix, selector)
    missing = selected.names - census.releases
    if selected.by_name.intersection(missing) or missing == selected.names:
        names = ",".join(missing)
        raise CouldNotRun(
            f"the census has not measured {names}", f"Run `canitorch census --torch {names}`."
        )
    return selected.names - missing


def _conflict(ruling: Sequence[Finding]) -> list[Finding]:
    """Each is needed for the conflict: without it, some release would be left."""
    kept = sorted(ruling, key=lambda each: len(each.obstacle.lacking))
    everything = {torch for each in kept for torch in each.obstacle.lacking}
    for finding in list(kept):
        others = [each for each in kept if each is not finding]
        if {torch for each in others for torch in each.obstacle.lacking} == everything:
            kept = others
    return sorted(kept, key=lambda each: each.places[0])
