"""Puts together what `check` says of checkpoints."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from canitorch.census.reading import Census
from canitorch.check.checkpoint.comparing import CheckedFile, Comparison, Effect
from canitorch.checkpoints.formats import read_file
from canitorch.common.errors import CouldNotRun
from canitorch.matrix.ranges import specifier
from canitorch.results.document import Json

SUFFIXES = (
    ".pt",
    ".pth",
    ".pt2",
    ".ckpt",
    ".bin",
    ".pkl",
    ".pickle",
    ".tar",
    ".safetensors",
    ".jit",
    ".torchscript",
    ".model",
    ".weights",
    ".th",
    ".t7",
)
STARTS = (b"PK\x03\x04", b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05")
NO_PROOF = (
    '"Not ruled out" is no proof: the file was read, not loaded. `canitorch try` runs your loading.'
)


@dataclass(frozen=True)
class CheckpointAnswer:
    known: list[str]
    measured: list[str]
    targets: list[str] | None
    files: list[CheckedFile]

    def releases_with(self, *effects: Effect) -> list[str]:
        found = [each for file in self.files for each in file.obstacles if each.effect in effects]
        return [torch for torch in self.measured if any(torch in each.releases for each in found)]

    @cached_property
    def possible(self) -> list[str]:
        ruled_out = self.releases_with("rules-out")
        return [torch for torch in self.measured if torch not in ruled_out]

    @cached_property
    def at_risk(self) -> list[str]:
        return [t for t in self.releases_with("at-risk", "needs-trust") if t in self.possible]

    @property
    def clear(self) -> list[str]:
        return [torch for torch in self.possible if torch not in self.at_risk]

    @property
    def blocked_targets(self) -> list[str]:
        return [t for t in self.targets or () if t in self.measured and t not in self.clear]


def is_checkpoint(path: Path) -> bool:
    """By its ending, since a failed download holds anything; or else by its start."""
    if not os.path.isfile(path):
        return False
    if path.suffix.lower() in SUFFIXES:
        return True
    if not os.access(path, os.R_OK):
        return False
    with path.open("rb") as stream:
        return stream.read(4).startswith(STARTS)


def check_checkpoints(
    census: Census, paths: Sequence[Path], targets: list[str] | None
) -> CheckpointAnswer:
    read = [(str(path), read_file(path)) for path in paths]
    if not census.checkpoints.releases:
        raise CouldNotRun(
            "this store has no table of checkpoints",
            "Take it: canitorch census --table checkpoints",
        )
    files = [Comparison(census, contents).checked(path) for path, contents in read]
    return CheckpointAnswer(census.known, census.checkpoints.releases, targets, files)


def checkpoint_document(answer: CheckpointAnswer) -> Json:
    return {
        "device": "cpu",
        "best": next(reversed(answer.clear or answer.possible), None),
        "possible": answer.possible,
        "specifier": specifier(answer.possible, answer.known),
        "at_risk": answer.at_risk,
        "ruled_out": answer.releases_with("rules-out"),
        "unmeasured": [torch for torch in answer.known if torch not in answer.measured],
        "targets": answer.targets,
        "blocked_targets": answer.blocked_targets,
        "findings": [
            {"path": file.path, **vars(each)}
            | {"effect": "rules-out" if each.effect == "rules-out" else "at-risk"}
            | {"needs_trust": each.effect == "needs-trust"}
            for file in answer.files
            for each in file.obstacles
        ],
        "checkpoints": list(map(_file_document, answer.files)),
        "files": len(answer.files),
        "caveat": NO_PROOF,
    }


def _file_document(file: CheckedFile) -> Json:
    return {
        "path": file.path,
        "format": file.contents.format,
        "version": file.contents.version or None,
        "format_is_measured": file.is_measured,
        "classes": sorted(file.contents.pickled.names),
        "weights_only": {"admitted_on": file.admitted_on, "refused_classes": file.unlisted},
        "saved_like": file.saved_like,
    }
