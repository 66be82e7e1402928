"""Packs jobs and the probe into one file, for a machine where nothing can be installed."""

import io
import json
import zipfile
from collections.abc import Sequence

from canitorch.backends.payload import PROBE_PACKAGE, job_files, probe_files
from canitorch.backends.protocol import Job
from canitorch.matrix.model import Device

LAUNCHER = f"import sys\nfrom {PROBE_PACKAGE}.bundle import main\nmain(sys.path[0])\n"


def bundle_of(jobs: Sequence[tuple[Device, Job]]) -> bytes:
    """A zip application: `python FILE` runs it."""
    files = {"__main__.py": LAUNCHER.encode(), **probe_files()}
    listing = []
    for device, job in jobs:
        kind = job.kind.partition(".")[0]  # as result files name it
        folder = f"jobs/{kind}-{device}"
        listing.append({"kind": kind, "device": device, "folder": folder})
        files |= {f"{folder}/{name}": content for name, content in job_files(job, device).items()}
    files["jobs.json"] = json.dumps(listing).encode()
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
