"""`try SAVE --then LOAD`: what one script writes on each release goes to the other on each."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from canitorch.common.errors import CouldNotRun, ExitCode
from canitorch.common.grouping import grouped
from canitorch.common.text import counted
from canitorch.matrix.model import Cell
from canitorch.matrix.ranges import describe
from canitorch.matrix.selectors import Selection
from canitorch.results.status import FAILING, cause_of
from canitorch.runner.tasks import fails_command
from canitorch.trial.files_to_copy import LIMITS
from canitorch.trial.judge import Judge
from canitorch.trial.running import Behaviour, ScriptRunner, not_run
from canitorch.trial.script import WORKING_FOLDER

NOTHING_WRITTEN = "the first script wrote no file in its working directory: use a relative path"


@dataclass(frozen=True)
class Pair:
    saved_on: str
    loaded: Behaviour
    differs: bool = False  # from what the saver itself prints for these files

    @property
    def label(self) -> str:
        return "differs" if self.differs else self.loaded.status


@dataclass(frozen=True)
class Block:
    """Pairs that ended alike: each of these savers on each of these loaders."""

    saved_on: Sequence[str]
    loaded_on: Sequence[str]
    first: Pair


@dataclass(frozen=True)
class Pairs:
    saves: Sequence[Behaviour]
    pairs: Sequence[Pair]
    known: Sequence[str]

    @cached_property
    def blocks(self) -> list[Block]:
        rows = grouped(((each.saved_on, _ending(each)), each) for each in self.pairs)
        alike = grouped(
            ((ending, tuple(each.loaded.torch for each in pairs)), saved_on)
            for (saved_on, ending), pairs in rows.items()
        )
        return [Block(on, loaders, rows[on[0], end][0]) for (end, loaders), on in alike.items()]

    @property
    def headline(self) -> str:
        ran = [each for each in self.pairs if each.loaded.ran]
        failed = sum(not each.loaded.worked for each in ran)
        differing = sum(each.differs for each in ran)
        if not ran:
            return "No pair could be run."
        told = (
            f"{failed} of {counted(len(ran), 'pair')} fail"
            if failed
            else f"All {counted(len(ran), 'pair')} that ran work"
        )
        if differing:
            told += f", and {differing} print something else than the saver"
        return f"{told}."

    def title_of(self, block: Block) -> str:
        saved, loaded = (describe(each, self.known) for each in (block.saved_on, block.loaded_on))
        return f"saved on {saved}, loaded on {loaded}"

    def exit_code(self, selection: Selection) -> ExitCode:
        saved = {each.torch for each in self.saves if each.worked}
        behaviours = [*self.saves, *(each.loaded for each in self.pairs if each.saved_on in saved)]
        failed = any(each.status in FAILING for each in behaviours)
        problems = {each.cell.key: each.problem for each in behaviours if each.problem}
        if fails_command(selection, problems) or not any(each.ran for each in self.saves):
            return ExitCode.COULD_NOT_RUN
        return ExitCode.FINDING if failed else ExitCode.DONE


def _ending(pair: Pair) -> tuple[str, str]:
    return pair.label, "" if pair.loaded.worked else cause_of(pair.loaded.told)


def run_pairs(
    save: ScriptRunner, load: ScriptRunner, cells: Sequence[Cell], tolerance: float
) -> tuple[list[Behaviour], list[Pair]]:
    """Files that are equal in every byte are loaded once."""
    saves = replace(save, carries=True).run(cells)
    loaded: dict[frozenset[tuple[str, bytes]], tuple[Judge, list[Behaviour]]] = {}
    pairs: list[Pair] = []
    for each in saves:
        if reason := _why_nothing_is_carried(each):
            pairs += [Pair(each.torch, not_run(cell, reason)) for cell in cells]
            continue
        assert each.written
        if (files := frozenset(each.written.items())) not in loaded:
            runner = _with_files(load, each.written)
            judge = Judge(runner.run, tolerance, load.script.habits, runner.run_with_shifted_clock)
            loaded[files] = judge, judge.settle(judge.run(cells))
        pairs += _pairs(each.torch, *loaded[files])
    return saves, pairs


def _why_nothing_is_carried(save: Behaviour) -> CouldNotRun | None:
    if not save.worked:
        return save.problem or CouldNotRun(f"the first script failed: {save.told}")
    if save.written is None:
        return CouldNotRun(f"what the first script wrote passes the limit of {LIMITS}")
    return None if save.written else CouldNotRun(NOTHING_WRITTEN)


def _with_files(runner: ScriptRunner, written: Mapping[str, bytes]) -> ScriptRunner:
    carried = {f"{WORKING_FOLDER}/{name}": content for name, content in written.items()}
    return replace(runner, script=replace(runner.script, files={**runner.script.files, **carried}))


def _pairs(saved_on: str, judge: Judge, loads: Sequence[Behaviour]) -> Iterator[Pair]:
    own = next(each for each in loads if each.torch == saved_on)
    for each in loads:
        yield Pair(saved_on, each, own.worked and each.worked and not judge.alike(own, each))
