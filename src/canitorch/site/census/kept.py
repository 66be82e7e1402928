"""All that the site takes from the census alone. It is slow to work out, and so is kept."""

import gc
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from canitorch.answers.census import Census
from canitorch.core.files import MEGABYTE
from canitorch.core.parallel import processes_for, shared_out
from canitorch.core.published import Json
from canitorch.render.json import as_json
from canitorch.site.census.checkpoints import checkpoint_parts
from canitorch.site.census.installs import install_parts
from canitorch.site.census.libraries import library_parts
from canitorch.site.census.names import name_change_parts, name_parts
from canitorch.site.census.operators import operator_parts
from canitorch.site.census.parts import FOR_PAGES, Parts
from canitorch.site.census.prepared_answers import sign_parts
from canitorch.site.census.values import value_parts
from canitorch.site.folder import File
from canitorch.site.templating import data_script
from canitorch.store.index_files import digest_of, kept_index

# A fork begins at the top, and this process at the bottom. Each half takes about as long.
SUBJECTS: list[Callable[[Census], Parts]] = [
    sign_parts,
    value_parts,
    library_parts,
    checkpoint_parts,
    install_parts,
    name_parts,
    operator_parts,
    name_change_parts,
]
LARGE = MEGABYTE  # of tables. Below it, another process is not worth its start


@dataclass(frozen=True)
class CensusPart:
    files: list[File]
    for_pages: Json


def census_part(census: Census) -> CensusPart:
    sheets = [path for store in census.stores for path in sorted(store.glob("census/*.jsonl"))]
    digest = digest_of(f"{census.matrix.model_dump_json()} {census.known!r}", sheets)
    derive = partial(_files, census, sum(each.stat().st_size for each in sheets) > LARGE)
    with kept_index(digest, "site", derive, lambda: bool(sheets)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    for_pages = {name: e for part in json.loads(files.pop(FOR_PAGES)) for name, e in part.items()}
    return CensusPart(list(files.items()), for_pages)


def _files(census: Census, is_large: bool) -> Iterator[File]:
    done = shared_out(partial(_of_subject, census), SUBJECTS, processes_for(2 if is_large else 1))
    yield from (file for files, _ in done for file in files)
    yield FOR_PAGES, f"[{','.join(for_pages for _, for_pages in done)}]"


def _of_subject(census: Census, parts_of: Callable[[Census], Parts]) -> tuple[list[File], str]:
    """With a census of its own, so that what one subject has read is let go before the next."""
    gc.collect()
    files, for_pages = [], "{}"
    for name, data in parts_of(Census(census.matrix, census.stores)):
        if name == FOR_PAGES:
            for_pages = as_json(data)
        else:
            files.append(data_script(name, data))
    return files, for_pages
