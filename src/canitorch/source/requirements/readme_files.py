"""The versions that a README names: in its commands, and in words such as "PyTorch 1.4+"."""

import re
from pathlib import Path

from packaging.utils import canonicalize_name

from canitorch.source.distributions import DISTRIBUTIONS
from canitorch.source.requirements.install_commands import COMMAND, read_commands
from canitorch.source.requirements.model import PYTHON, Declarations, DeclaredAt

KNOWN = {canonicalize_name(each): each for each in DISTRIBUTIONS.values()}
KNOWN |= {canonicalize_name(each): "torch" for each in ("torch", "pytorch")}
KNOWN[canonicalize_name(PYTHON)] = PYTHON
MENTION = re.compile(
    r"(?<![\w./-])(?P<name>[a-z][\w-]*?[a-z])(?:\]\([^)\s]{0,200}\))?[ \t*_`:|(\[]{0,6}"
    r"(?:version[ :]{0,2})?(?P<sign>[>\u2265]=?|==?)? ?v?"
    r"(?P<version>\d{1,4}\.\d{1,2}(?:\.\d{1,2})?)(?!\d)"
    r"(?P<or_later>(?:\.x)?[*_`)]{0,3}(?:\+(?![a-z])| \(?(?:or|and) "
    r"(?:later|higher|above|newer|greater|up)))?",
    re.IGNORECASE,
)


def read_readme(path: Path, text: str) -> Declarations:
    text = text.replace("\N{NO-BREAK SPACE}", " ")
    found = read_commands(path, text)
    for number, line in enumerate(text.split("\n"), 1):
        for mention in MENTION.finditer(COMMAND.sub("", line[:2000])):
            name, version = KNOWN.get(canonicalize_name(mention["name"])), mention["version"]
            if not name:
                continue
            if name == PYTHON:
                version = ".".join(version.split(".")[:2])
            if mention["or_later"] or mention["sign"] not in (None, "=", "=="):
                wanted = f">={version}"
            else:
                wanted = f"=={version}" if version.count(".") == 2 else f"=={version}.*"
            origin = DeclaredAt(path, number, only_limits=True)
            found.add_versions(origin, name, name + wanted, [wanted])
    return found
