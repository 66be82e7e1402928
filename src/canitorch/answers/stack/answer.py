"""The answer of `stack`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from canitorch.answers.stack.facts import FOR_JETSON, OF_LINUX, facts_of, remarks_on
from canitorch.answers.stack.fitting import StackQuestion, conflict_in_words, meeting
from canitorch.answers.stack.libraries import (
    LibraryFit,
    library_fit,
    library_in_words,
    why_none_fits,
)
from canitorch.core.published import internal
from canitorch.render.blocks import GAP, Blocks, Code, Grid, Line, Styled
from canitorch.render.shown import Shown
from canitorch.subjects.installs.builds import TorchBuild
from canitorch.subjects.installs.model import Platform, Wheels
from canitorch.subjects.installs.stacks import Stack, releases_in

OF_THE_DEFAULT_WHEEL = (
    "CUDA",
    "Driver",
    "GPU code",
    "Other builds",
    "C++",
)  # and of no other build


@dataclass(frozen=True)
class Fit:
    """A release that fits, and all that goes with it."""

    torch: str
    pythons: list[str]
    platforms: list[Platform]
    wheels: Wheels  # the Pythons on each platform
    cuda: str | None  # this, cuDNN, the architectures and C++ are the default Linux wheel's
    cudnn: str | None
    architectures: Sequence[str]
    reported_flavours: list[str]  # the other CUDA builds
    numpy1: bool | None
    numpy2: bool | None  # null where NumPy 2 has no wheel for its Pythons
    companions: dict[str, list[str]]  # the versions that are declared, and did not fail
    confirmed: dict[str, list[str]]  # those versions of the companions that were run
    libraries: dict[str, LibraryFit]  # those that were asked for
    compile: dict[str, bool]  # by Python, whether torch.compile ran
    cxx_standard: int | None
    cxx11_abi: bool | None
    install: str
    flavour: str | None  # of a build other than the default wheel
    source: str | None  # of the claim that this flavour fits
    remarks: list[str]  # what to know before running `install`
    build: TorchBuild = internal()


@dataclass(frozen=True, repr=False)
class StackAnswer(Shown):
    releases: list[Fit]
    reported: list[Fit]  # only in another build than the default wheel
    conflict: list[str]
    gpu: str | None
    question: StackQuestion = internal()

    def view(self) -> Blocks:
        question, fits = self.question, self.releases
        if (card := question.setup.card) and card.is_jetson:
            yield Line(FOR_JETSON.format(card=card), style="strong")
        elif not fits:
            told = self.conflict_in_words()
            is_by_default = self.reported and not question.setup.installer.conda
            yield Line(f"In the default wheels: {told}" if is_by_default else told, style="strong")
            yield from map(Line, self.why_no_library())
        elif question.has_wishes:
            newest = " The newest:" if len(fits) > 1 else ""
            yield Line(f"Fits: torch {self._in_words(question.fitting)}.{newest}", style="strong")
            yield from (*_install(fits[-1]), GAP, *self._goes_with(fits[-1]))
        elif len(fits) == 1:
            yield from (*self._goes_with(fits[0]), GAP, *_install(fits[0]))
        else:
            yield from self._table()
        for fit in self.reported[-1:]:
            others = self._in_words(question.with_other_builds)
            told = (
                f"By PyTorch's documents these fit too, with a build from its own index: {others}."
            )
            if question.setup.installer.conda:
                told = f"Not in that channel, but for pip inside your environment: {others}."
            yield from (GAP, Line(told, style="aside"), *_install(fit))

    def _in_words(self, stacks: Sequence[Stack]) -> str:
        question, releases = self.question, releases_in(stacks)
        return (
            question.setup.census.libraries.in_words(releases)
            if question.libraries
            else str(releases)
        )

    def conflict_in_words(self) -> str:
        return conflict_in_words(self.question.setup.stacks, self.question.conflicting)

    def why_no_library(self) -> Iterator[str]:
        question = self.question
        asked = meeting(question.setup.stacks, [question.torch] if question.torch else [])
        for each in question.libraries:
            if str(each) in self.conflict:
                yield from why_none_fits(question.setup.census.libraries, each, releases_in(asked))

    def _goes_with(self, fit: Fit) -> Blocks:
        stack, card = fit.build.stack, self.question.setup.card
        yield Line(f"torch {fit.torch} goes with", style="strong")
        for heading, text in facts_of(stack).items():
            if fit.build.is_read or heading not in OF_THE_DEFAULT_WHEEL:
                yield Line(Styled(f"{heading:<15}", "faint"), text, indent=2)
        if card and card.capability and fit.build.is_read:
            yield Line(f"{card} runs its {stack.kernels_for(card.capability)} code.")
        if fit.build.is_read:
            yield Line(OF_LINUX, style="faint")

    def _table(self) -> Blocks:
        headings = ["Python", "NumPy", *self.releases[0].companions, "CUDA", "GPU code"]
        facts = {each.torch: facts_of(each.build.stack) for each in self.releases}
        rows = [[torch, *(own.get(each, "") for each in headings)] for torch, own in facts.items()]
        yield Grid(["torch", *headings], [[[Line(each)] for each in row] for row in rows])
        yield Line(OF_LINUX, style="faint")


def stack_answer(question: StackQuestion) -> StackAnswer:
    return StackAnswer(
        releases=[_fit(question, each) for each in question.fitting],
        reported=[_fit(question, each) for each in question.with_other_builds],
        conflict=[wish.label for wish in question.conflicting],
        gpu=(question.setup.card and question.setup.card.capability) or None,
        question=question,
    )


def _fit(question: StackQuestion, stack: Stack) -> Fit:
    tables, torch, build = stack.tables, stack.torch, stack.build
    companions = {name: stack.companion(name) for name in tables.matrix.companions}
    chosen, libraries = question.builds[stack], question.setup.census.libraries
    remarks = [
        library_in_words(libraries, each, torch, question.setup.python)
        for each in question.libraries
    ]
    remarks += ["Each ran alone, and not with the others."] if question.libraries[1:] else []
    remarks += [each.in_words(chosen) for each in question.compiled]
    return Fit(
        torch=torch,
        pythons=stack.pythons(),
        platforms=list(tables.wheels(torch)),
        wheels=tables.wheels(torch),
        cuda=build.cuda if build else None,
        cudnn=build.cudnn if build else None,
        architectures=build.architectures if build else (),
        reported_flavours=[f"cu{each}" for each in stack.flavours if each != stack.cuda],
        numpy1=stack.takes_numpy(1),
        numpy2=stack.takes_numpy(2),
        companions=companions,
        confirmed={
            n: [v for v in on if v in tables.pairings(n, torch)] for n, on in companions.items()
        },
        libraries={e.name: library_fit(libraries, e, torch) for e in question.libraries},
        compile=stack.compiles_on(),
        cxx_standard=build.cxx_standard if build else None,
        cxx11_abi=build.cxx11_abi if build else None,
        install=question.install(chosen),
        flavour=None if chosen.place == "default" else chosen.flavour,
        source=chosen.source,
        remarks=remarks + remarks_on(chosen, question.setup.platform),
        build=chosen,
    )


def _install(fit: Fit) -> Blocks:
    yield Code(fit.install, 2)
    yield from (Line(each, style="aside", indent=2) for each in fit.remarks)
