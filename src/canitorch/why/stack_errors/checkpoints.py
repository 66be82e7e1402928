"""A file that one release saved and another cannot load or use, by the table of checkpoints."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial

from canitorch.census.checkpoints import FAMILIES, Checkpoints, Files, family_of, subject_of
from canitorch.census.model import Attempt
from canitorch.common.grouping import grouped
from canitorch.matrix.ranges import describe
from canitorch.stack.releases import install_command, nearest
from canitorch.why.stack_errors.context import Advice, Context, Fix
from canitorch.why.stack_errors.signs import Sign, Slots, any_text, every

KIND = "checkpoint"
NEWER_FORMAT = "The file is in a format that is newer than your torch."
OTHER_SCRIPT = "This TorchScript file was saved by another release of torch."
OTHER_STATE = "This state was saved by another release of torch."
# The words of an error, which are sought in the paste and in the table alike, with the cause.
WORDINGS = {
    r"is a zip archive \(did you mean to use torch\.jit\.load": NEWER_FORMAT,
    r"kMaxSupportedFileFormatVersion|maximum supported version for reading": NEWER_FORMAT,
    r"Legacy model format is not supported": OTHER_SCRIPT,
    r"Unknown type name 'NoneType'": OTHER_SCRIPT,
    r"Expected at most \d+ arguments but found \d+ positional": OTHER_SCRIPT,
    r"INVALID_ARGUMENT:\S+ Cannot find field": OTHER_SCRIPT,
    r"undefined value (?:unchecked_cast|uninitialized)\b": OTHER_SCRIPT,
    r"Unexpected right-hand found in assignment in class body": OTHER_SCRIPT,
    r"CPUGeneratorImplState of size|RNG state is wrong size": OTHER_STATE,
    r"_annealing_cos\(\) missing 1 required|KeyError: '_scale_fn_custom'": OTHER_STATE,
    r"does not match our current schema version|no item named 'version' in the archive"
    r"|Version in the saved file has incorrect length"
    r"|export[\\/]+__init__\.py(?:(?!\.py\b).){0,300}?AssertionError": (
        "This program was exported by another release of torch."
    ),
}
NUMPY_2 = r"No module named '?numpy\._core(?:\.multiarray)?(?![\w.])"
PROTOCOL = r"Unsupported operand 149"
NO_ATTRIBUTE = r"'(?P<owner>\w+)' object has no attribute '(?P<attribute>\w+)'"
# Any other error counts only where the traceback ends in the file that raised it.
IN_PLACE = r"torch[\\/]+(?:\w+[\\/]+){0,3}(?P<place>%s)\.py(?:(?!\.py\b).){0,400}?(?P<error>%s)"
LOADING = r"\bin (?:_?load|deserialize)\b|torch[\\/]+optim[\\/]"
OF_OTHERS = re.compile(r"Can't get attribute|No module named|has no attribute|file not found")
MANY_KINDS = 10
OLD_FORMAT = "torch.save(torch.load(path), new_path, _use_new_zipfile_serialization=False)"
BY_FAMILY = {
    "module": Fix(
        "Where it still works, save only its weights, and load those into a model built in code:",
        "torch.save(model.state_dict(), new_path)",
    ),
    "optimizer": Fix("Load only the model's weights, and start the optimizer afresh."),
    "scheduler": Fix("Build the scheduler afresh, and step it up to your epoch."),
    "torchscript": Fix("If you have the model's code, save it again on the release that loads it."),
    "exported": Fix("If you have the model's code, export it again on the release that loads it."),
}


@dataclass(frozen=True)
class Failure:
    files: Files
    loaded_on: str


@cache
def _failures(table: Checkpoints) -> dict[Attempt, list[Failure]]:
    """Of trusted loads. What only weights_only refuses has cases of its own."""
    return grouped(
        (each.best, Failure(files, torch))
        for files in table.alike
        for torch, each in files.loaded.items()
        if each.best.status == "error"
    )


def _where(context: Context, test: Callable[[Attempt], object]) -> list[Failure]:
    failures = _failures(context.tables.checkpoints)
    return [each for attempt, alike in failures.items() if test(attempt) for each in alike]


def signs(context: Context) -> Iterator[Sign]:
    def by_release(questions: Callable[[], list[Slots]] = lambda: [{}]) -> Iterator[Slots]:
        facts = [*every(torch=context.any_torch), *every(python=context.any_python)]
        return (each | known for each in questions() for known in facts)

    def attributes() -> list[Slots]:
        found = filter(None, (re.search(NO_ATTRIBUTE, a.message) for a in _errors(context)))
        return [
            {"owner": owner, "attribute": each["attribute"]}
            for each in found
            for owner in _spellings(each["owner"], each["attribute"])
        ]

    def others() -> list[Slots]:
        return [{"error": _words(a), "place": _file(a)} for a in _others(context)]

    def other_patterns() -> Iterator[str]:
        yield LOADING
        parts = [sorted(set(map(part, _others(context))), reverse=True) for part in (_file, _words)]
        yield IN_PLACE % tuple("|".join(map(re.escape, each)) or "(?!)" for each in parts)

    for wording, cause in WORDINGS.items():
        yield Sign(partial(_worded, wording=wording, cause=cause), [wording], by_release)
    yield Sign(_numpy_2, [NUMPY_2], every)
    yield Sign(_protocol, [PROTOCOL], every)
    yield Sign(_attribute, [NO_ATTRIBUTE], partial(by_release, attributes), ignores_case=False)
    yield Sign(_in_place, other_patterns(), partial(by_release, others), ignores_case=False)


def _errors(context: Context) -> list[Attempt]:
    return list(_failures(context.tables.checkpoints))


def _others(context: Context) -> list[Attempt]:
    known = re.compile("|".join([*WORDINGS, OF_OTHERS.pattern]))
    placed = (each for each in _errors(context) if each.place and ": " in _words(each))
    return [each for each in placed if not known.search(each.message)]


def _words(attempt: Attempt) -> str:
    """Its start, up to the first part that belongs to one file."""
    return re.split(r"\d|[(\[]", attempt.message, maxsplit=1)[0][:80].strip()


def _file(attempt: Attempt) -> str:
    return attempt.place.rpartition("/")[2].removesuffix(".py")


def _spellings(owner: str, attribute: str) -> list[str]:
    """A private attribute may be missing from any subclass, and a 2d layer's from its siblings."""
    if attribute.startswith("_"):
        return [any_text("owner")]
    return [owner, *(owner.replace("2d", each) for each in ("1d", "3d"))]


def _worded(context: Context, wording: str, cause: str) -> Advice | None:
    failures = _where(context, lambda each: re.search(wording, f"{each.place} {each.message}"))
    advice = _advice(context, cause, failures)
    if not advice or cause != NEWER_FORMAT:
        return advice
    what = (
        "Or, on a release that reads it, save it again in the older format (not for TorchScript):"
    )
    return Advice(KIND, advice.summary, [*advice.fixes, Fix(what, OLD_FORMAT)])


def _attribute(context: Context, owner: str, attribute: str) -> Advice | None:
    def fits(attempt: Attempt) -> bool:
        found = re.search(NO_ATTRIBUTE, attempt.message)
        owners = _spellings(found["owner"], attribute) if found else []
        return bool(
            found and found["attribute"] == attribute and {owner, any_text("owner")} & {*owners}
        )

    cause = (
        f"This {owner} was most likely pickled whole by a release that does not set {attribute}."
    )
    return _advice(context, cause, _where(context, fits))


def _in_place(context: Context, error: str, place: str) -> Advice | None:
    others = set(_others(context))
    failures = _where(context, lambda a: a in others and (_words(a), _file(a)) == (error, place))
    return _advice(
        context, "If it comes from a saved file, another release may have saved it.", failures
    )


def _numpy_2(context: Context) -> Advice | None:
    table = context.tables.checkpoints
    if not (failures := _where(context, lambda each: re.search(NUMPY_2, each.message))):
        return None
    loaders = [t for each in failures for t, on in each.files.loaded.items() if on.best.loads]
    failing, working = table.numpy_of(each.loaded_on for each in failures), table.numpy_of(loaders)
    summary = "The file holds objects of NumPy 2, and your NumPy is too old to read them. "
    summary += f"Such files fail with NumPy {failing[-1]}"
    if not working:
        return Advice(KIND, f"{summary}.", [])
    wanted = f"numpy>={working[0]}" + (",<2" if working[0].startswith("1.") else "")
    fixes = [
        Fix("Upgrade NumPy, which may need a newer Python:", install_command([wanted])),
        Fix("Or, where the file was saved, turn its NumPy values into tensors or plain numbers."),
    ]
    return Advice(KIND, f"{summary}, and load with {working[0]}.", fixes)


def _protocol(context: Context) -> Advice | None:
    loaded = (each for files in context.tables.checkpoints.alike for each in files.loaded.items())
    refusing = {torch for torch, each in loaded if PROTOCOL in each.default.message}
    summary = "The file was saved with pickle protocol 4 or later, which weights_only=True cannot "
    summary += f"read. That is the default on {describe(refusing, context.tables.known)}."
    fixes = [
        Fix(
            "If you trust its source, load it so. That lets it run any code on your machine:",
            "torch.load(path, weights_only=False)",
        ),
        Fix("Or save it again, with no pickle_protocol."),
    ]
    return Advice(KIND, summary, fixes) if refusing else None


def _advice(context: Context, cause: str, failures: list[Failure]) -> Advice | None:
    """It speaks of one kind of file: the one that the fewest other errors get in the way of."""
    if not failures:
        return None
    table, ranges = context.tables.checkpoints, partial(describe, known=context.tables.known)
    by_kind = grouped((each.files.kind, each) for each in failures)
    working = {kind: _working(table, alike) for kind, alike in by_kind.items()}
    kind = max(filter(by_kind.get, table.kinds), key=lambda each: len(working[each]))
    pairs = {(saver, each.loaded_on) for each in by_kind[kind] for saver in each.files.saved_on}
    savers, loaders = {saver for saver, _ in pairs}, {loader for _, loader in pairs}
    what = f"{FAMILIES[family_of(kind)]} ({subject_of(kind)})"
    what = "Files" if len(by_kind) >= MANY_KINDS else what
    some = "some of " if len(pairs) < len(savers) * len(loaders) else ""
    summary = f"{cause} {what} saved on {ranges(savers)} give this error on {some}{ranges(loaders)}"
    summary += f", and work on {ranges(working[kind])}." if working[kind] else "."
    fixes = [BY_FAMILY[family_of(kind)]] if family_of(kind) in BY_FAMILY else []
    usable = context.for_python([each for each in context.releases if each.torch in working[kind]])
    failing = (
        context.torch
        if context.torch in loaders
        else next(t for t in reversed(table.known) if t in loaders)
    )
    for each in nearest(usable, failing or ""):
        fixes.append(
            context.install(
                "Or install a release that takes it"
                if fixes
                else "Install a release that takes it",
                each,
            )
        )
    if not usable:
        fixes.append(Fix("To see which releases can load your file:", "canitorch check FILE"))
    return Advice(KIND, summary, fixes)


def _working(table: Checkpoints, failures: list[Failure]) -> list[str]:
    rows = list({id(each.files): each.files.loaded for each in failures}.values())
    return [t for t in table.releases if all(t in r and r[t].best.status == "ok" for r in rows)]
