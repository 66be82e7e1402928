"""One requirement, as pip takes it on the command line."""

import re

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet

from canitorch.common.errors import BadInput

MAX_REQUIREMENT_LENGTH = 500


def parse_requirement(text: str, place: str, next_step: str = "") -> Requirement:
    try:
        return Requirement(text if len(text) <= MAX_REQUIREMENT_LENGTH else "")
    except InvalidRequirement:
        raise BadInput(f"{place}: '{text[:80]}' is no requirement", next_step) from None


def public_versions(name: str, specifier: SpecifierSet) -> SpecifierSet:
    """1.7.1+cu110 is a build of 1.7.1, and torch 1.0.1.post2 is one of 1.0.1."""
    build = r"\+[\w.]+" + (r"|\.post\d+" if name == "torch" else "")
    return SpecifierSet(re.sub(build, "", str(specifier)))
