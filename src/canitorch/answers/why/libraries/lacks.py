"""What an error says that some package lacks: a name, or a way to call it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from canitorch.answers.why.phrases import search
from canitorch.subjects.packages.names import LibraryNames

Test = Callable[[LibraryNames, str, str], bool | None]  # of a full name, in one version
NAME = r"[`'\"]?(\w+(?:\.\w+)*)[`'\"]?"
MODULE = re.compile(rf"[Nn]o module named {NAME}")
IMPORT = re.compile(rf"cannot import name {NAME}(?: from {NAME})?")
OF_MODULE = re.compile(rf"module {NAME} has no attribute {NAME}")
CLASS = r"(?<![\w.])([A-Z]\w+)'? object|type object '(\w+)'|Error: ([A-Z]\w+)"
OF_CLASS = re.compile(rf"(?:{CLASS}) has no attribute {NAME}")
TOO_MANY = re.compile(r"([\w.]+)\(\) takes (?:from \d+ to )?\d+ positional arguments? but (\d+)")
MODEL_TYPE = re.compile(r"model type `([\w-]+)` but Transformers|^: '([a-z]+[\d_][\w-]*)'")


@dataclass(frozen=True)
class Lack:
    name: str  # in full if it is `is_full`, and else as Python writes a class or a function
    is_full: bool
    test: Test
    verb: str = "is there"  # what the name does in the versions that pass the test
    imported: str = ""  # what the failing line takes from that module
    keyword: str = ""


def lacks_in(message: str, text: str) -> Iterator[Lack]:
    """`text` is the whole paste, whose lines of code say what the message does not."""
    if found := MODULE.search(message):
        line = re.search(rf"from {re.escape(found[1])}([\w.]*) import \(? ?(\w+)", text)
        yield Lack(found[1], True, _is_there, imported=f"{line[1]}.{line[2]}" if line else "")
    elif found := IMPORT.search(message):
        lines = re.findall(rf"from ([\w.]+) import [\w ,(]{{0,300}}?\b{found[1]}\b", text)
        for module in filter(None, [found[2], *lines[-1:]]):
            yield Lack(f"{module}.{found[1]}", True, _is_there)
    elif found := search("pickled", message):
        yield Lack(f"{found[2]}.{found[1]}", True, _is_there)
    elif found := OF_MODULE.search(message):
        yield Lack(f"{found[1]}.{found[2]}", True, _is_there)
    elif found := OF_CLASS.search(f"Error{message}"):
        yield Lack(f"{found[1] or found[2] or found[3]}.{found[4]}", False, _is_there)
    elif found := search("keyword", message):
        keyword = found[2]
        yield Lack(found[1], False, _taking(keyword), f"takes {keyword}=", keyword=keyword)
    elif found := TOO_MANY.search(message):
        yield Lack(found[1], False, _with_room(int(found[2])), "takes that many arguments")
    elif (found := MODEL_TYPE.search(message)) and (found[1] or "KeyError" in text):
        model = (found[1] or found[2]).replace("-", "_")
        yield Lack(f"transformers.models.{model}", True, _is_there)


def _is_there(names: LibraryNames, name: str, version: str) -> bool | None:
    return {"present": True, "missing": False}.get(names.look_up(name, version).state)


def _taking(keyword: str) -> Test:
    return lambda names, name, version: names.takes(name, keyword, version)


def _with_room(given: int) -> Test:
    def test(names: LibraryNames, name: str, version: str) -> bool | None:
        if (parameters := names.parameters(name, version)) is None:
            return None
        found, stars = names.look_up(name, version), [e for e in parameters if e.startswith("*")]
        room = parameters.index(stars[0]) if stars else len(parameters)
        has_self = found.kind == "class" or "." in found.name
        return room + has_self >= given or any(re.match(r"\*\w", each) for each in stars)

    return test
