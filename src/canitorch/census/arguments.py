"""The arguments of a function, or of a class's constructor, in one release."""

from dataclasses import dataclass
from functools import cached_property

UNKNOWN_DEFAULT = "?"


@dataclass(frozen=True)
class Arguments:
    """A built-in may have several signatures. That of a method leaves out `self`."""

    signatures: tuple[tuple[str, ...], ...]  # each like ("input", "*", "dim=0", "**kwargs")
    tolerated: tuple[str, ...] = ()  # NumPy's spellings, and the keywords of hidden overloads

    @cached_property
    def defaults(self) -> dict[str, str | None]:
        """Each keyword's default as source text, None if it has none, or UNKNOWN_DEFAULT."""
        found: dict[str, str | None] = {}
        for signature in self.signatures:
            start = signature.index("/") + 1 if "/" in signature else 0
            for parameter in signature[start:]:
                name, _, default = parameter.partition("=")
                if not name.startswith("*") and found.get(name) is None:
                    found[name] = default or None
        return found

    @cached_property
    def takes_any_keyword(self) -> bool:
        """It has **kwargs, or a wrapper stands before it that may take more."""
        return any(each.startswith("**") for signature in self.signatures for each in signature)

    def accepts(self, keyword: str) -> bool | None:
        """False only where a call with it surely raises TypeError. None if that is not known."""
        if keyword in self.defaults:
            return True
        return None if self.takes_any_keyword or keyword in self.tolerated else False

    def position(self, keyword: str) -> int | None:
        """The earliest place at which it can be passed without its name."""
        places = []
        for signature in self.signatures:
            names = [each.partition("=")[0] for each in signature if each != "/"]
            if keyword in names and not any("*" in each for each in names[: names.index(keyword)]):
                places.append(names.index(keyword))
        return min(places, default=None)
