"""The JSON Schema of an answer, from the types of its published fields."""

import inspect
import re
import sys
from collections.abc import Collection, Mapping
from dataclasses import is_dataclass
from enum import Enum
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel

from canitorch.core.published import Json, published
from canitorch.render.json import keys_of

PLAIN = {bool: "boolean", int: "integer", float: "number", str: "string", Path: "string"}


def schema_of(title: str, kinds: Collection[type], named: Mapping[str, type]) -> Json:
    """`named` are the types that a module imports only for type checkers."""
    schemas = _Schemas(named)
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": title,
        "anyOf": list(map(schemas.of, kinds)),
        "$defs": schemas.definitions,
    }


class _Schemas:
    def __init__(self, named: Mapping[str, type]) -> None:
        self._named, self._names = named, dict[type, str]()
        self.definitions: Json = {}

    def of(self, hint: Any) -> Json:
        kind, parts = get_origin(hint) or hint, get_args(hint)
        if kind in (Union, UnionType):
            return {"anyOf": list(map(self.of, parts))}
        if kind is Annotated:
            return self.of(parts[0])
        if kind is Literal:
            return {"enum": list(parts)}
        if kind in (None, NoneType) or kind in PLAIN:
            return {"type": PLAIN.get(kind, "null")}
        if kind in (Any, object):
            return {}
        if issubclass(kind, Enum):
            return {"enum": [each.value for each in kind]}
        if is_dataclass(kind) or issubclass(kind, BaseModel):
            return self._object(kind)
        if issubclass(kind, Mapping):
            return {"type": "object", "additionalProperties": self.of(parts[1] if parts else Any)}
        if issubclass(kind, tuple) and ... not in parts:
            items = parts or get_type_hints(kind).values()
            return {"type": "array", "prefixItems": list(map(self.of, items))}
        items = parts or get_args(kind.__orig_bases__[0])  # as a ReleaseSet is a list[str]
        return {"type": "array", "items": self.of(items[0])}

    def _object(self, kind: Any) -> Json:
        if kind not in self._names:
            is_taken = kind.__name__ in self._names.values()
            name = self._names[kind] = kind.__name__ + (str(len(self._names)) if is_taken else "")
            is_model = issubclass(kind, BaseModel)
            keys = (
                [(each, each, False) for each in kind.model_fields] if is_model else keys_of(kind)
            )
            self.definitions[name] = {
                "type": "object",
                "properties": {
                    key: self.of(self._hint(kind, field)) | _described(kind, field)
                    for key, field, _ in keys
                },
                "required": [key for key, _, is_optional in keys if not is_optional],
            }
        return {"$ref": f"#/$defs/{self._names[kind]}"}

    def _hint(self, kind: Any, field: str) -> Any:
        """One at a time, since an internal field's type need not be importable."""
        if isinstance(member := getattr(kind, field, None), published):
            return get_type_hints(member.func, localns=dict(self._named))["return"]
        owner = next(each for each in kind.__mro__ if field in inspect.get_annotations(each))
        alone = type(
            "Alone", (), {"__annotations__": {field: inspect.get_annotations(owner)[field]}}
        )
        return get_type_hints(alone, vars(sys.modules[owner.__module__]), dict(self._named))[field]


def _described(kind: type, field: str) -> Json:
    """By a property's docstring, or by the comment beside a field or above it."""
    if isinstance(member := getattr(kind, field, None), published):
        said = member.__doc__
    else:
        owner = next(each for each in kind.__mro__ if field in inspect.get_annotations(each))
        found = re.search(rf"((?:^    # .*\n)*)    {field}: .*?(  # .*)?$", _source(owner), re.M)
        said = found and f"{found[1]} {found[2] or ''}".replace("# ", "")
    return {"description": " ".join(said.split())} if said and said.strip() else {}


_source = cache(inspect.getsource)
