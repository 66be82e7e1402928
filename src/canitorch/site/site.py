"""Puts the site in its folder: always for `report`, and only when it is stale for `run`."""

from pathlib import Path

from canitorch import __version__
from canitorch.core.garbage_collector import garbage_collector_paused
from canitorch.core.project import PACKAGE, Project
from canitorch.site.folder import SiteFolder
from canitorch.site.identity import identity_of
from canitorch.store.folder import open_store
from canitorch.store.index_files import digest_of
from canitorch.subjects.cases.loading import Index


def render_site(project: Project, out: Path) -> Path:
    """Returns the path of index.html."""
    return _render(project, SiteFolder(out), _stamp(project))


def refresh_site(project: Project, out: Path) -> Path:
    """The same, unless the site there was rendered from the very same input."""
    folder, stamp = SiteFolder(out), _stamp(project)
    return folder.index if folder.holds(stamp) else _render(project, folder, stamp)


def _render(project: Project, folder: SiteFolder, stamp: str) -> Path:
    from canitorch.site.contents import Site  # Jinja2 and Pygments are slow to import

    folder.require_usable()
    with garbage_collector_paused():
        folder.replace(Site(project).files(), stamp)
    return folder.index


def _stamp(project: Project) -> str:
    """Taken before anything is read, so that what changes meanwhile makes the site stale."""
    census = [path for layer in open_store(project).layers for path in layer.glob("census/*.jsonl")]
    own = [path for each in ("static", "templates") for path in PACKAGE.glob(f"site/{each}/**/*.*")]
    about = f"{__version__} {identity_of(project)} {Index(project).digest}"
    return digest_of(about, sorted([*census, *own]))
