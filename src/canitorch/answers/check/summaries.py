"""Gets each file's summary: from the last run if nothing that it rests on has changed."""

import gc
import hashlib
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import accumulate
from typing import NamedTuple

import msgspec

from canitorch.answers.check.case_links import CaseLinks
from canitorch.core.errors import BadInput
from canitorch.core.files import MEGABYTE
from canitorch.core.grouping import grouped
from canitorch.core.parallel import processes_for, shared_out
from canitorch.source.files import SourceFile
from canitorch.source.python.modules import Modules
from canitorch.source.python.parsing import MAX_PYTHON_SIZE
from canitorch.source.python.reading import Reading
from canitorch.source.python.summarising import summaries
from canitorch.source.python.summary import Summary
from canitorch.store.index_files import keep, read_kept

KIND = "code"
LARGE = 0.3 * MEGABYTE  # less code is read sooner than it is kept, or shared among processes
AT_ONCE = 6 * MEGABYTE  # of code, in all processes. Its syntax trees take 40 times that
MOST_PROCESSES = 4


class Kept(NamedTuple):
    """Of one file."""

    digest: bytes | None
    summary: bytes  # empty, if it could not be encoded


def read_code(
    sources: Sequence[SourceFile], links: CaseLinks, unjudged: Collection[str] = ()
) -> Reading:
    sources = list(map(_with_content, sources))
    modules = Modules(sources)
    found = _kept_or_shared(sources, modules, links) if sum(map(_size, sources)) >= LARGE else {}
    if rest := [each for each in sources if each not in found]:
        found |= zip(rest, summaries(rest, modules, links), strict=True)
    return Reading({each: found[each] for each in sources}, modules, unjudged)


def _kept_or_shared(
    sources: list[SourceFile], modules: Modules, links: CaseLinks
) -> dict[SourceFile, Summary]:
    key = hashlib.sha256(ascii([links.digest, modules.layout(sources)]).encode()).hexdigest()[:32]
    kept, decode = (
        dict(zip(sources, _kept(key), strict=False)),
        msgspec.msgpack.Decoder(Summary).decode,
    )
    digests = {each: each.content and hashlib.sha256(each.content).digest() for each in sources}
    same = {
        s.shown for s, each in kept.items() if s.content is not None and each.digest == digests[s]
    }
    found = {
        s: decode(each.summary) for s, each in kept.items() if each.summary and s.shown in same
    }
    found = {source: each for source, each in found.items() if same.issuperset(each.rests_on)}
    if stale := [each for each in sources if each not in found]:
        for source, encoded in zip(stale, _encoded(stale, modules, links), strict=True):
            kept[source] = Kept(digests[source], encoded)
        found |= {each: decode(kept[each].summary) for each in stale if kept[each].summary}
        keep(key, KIND, msgspec.msgpack.encode([kept[each] for each in sources]))
    return found


def _kept(key: str) -> list[Kept]:
    try:
        return msgspec.msgpack.decode(read_kept(key, KIND), type=list[Kept])
    except msgspec.DecodeError:
        return []


def _with_content(source: SourceFile) -> SourceFile:
    """Not of notebooks, which are mostly outputs. They are read anew each time."""
    with suppress(BadInput):  # its summary will say why
        if source.path.suffix == ".py":
            return replace(source, content=source.read(MAX_PYTHON_SIZE))
    return source


def _size(source: SourceFile) -> int:
    return len(source.content or b"")


def _encoded(sources: list[SourceFile], modules: Modules, links: CaseLinks) -> list[bytes]:
    """Neighbours go into one share, since they look into the same files."""
    ends = list(accumulate(map(_size, sources)))
    processes = processes_for(MOST_PROCESSES if ends[-1] >= LARGE else 1)
    count = processes * (ends[-1] // AT_ONCE + 1)
    shares = grouped((end * count // (ends[-1] + 1), at) for at, end in enumerate(ends))
    work = partial(_of_share, sources, modules, links)
    return [each for done in shared_out(work, list(shares.values()), processes) for each in done]


def _of_share(
    sources: list[SourceFile], modules: Modules, links: CaseLinks, share: list[int]
) -> list[bytes]:
    if share[0]:
        gc.collect()  # the trees of the share before
    return list(map(_encode, summaries([sources[at] for at in share], modules, links)))


def _encode(summary: Summary) -> bytes:
    try:
        return msgspec.msgpack.encode(summary)
    except UnicodeEncodeError:  # a file's name or a string in it is no valid text
        return b""
