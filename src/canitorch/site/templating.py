"""Jinja2, set up so that text from cases and results stays text."""

import base64
import json
import re
import zlib
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote

import pygments
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

from canitorch.core.releases import ReleaseSet
from canitorch.core.text import counted, printable
from canitorch.render.json import as_json
from canitorch.site.folder import File

TEMPLATES = Path(__file__).parent / "templates"
NOT_IN_XML = {0xFFFE: None, 0xFFFF: None}
LEXER, FORMATTER = PythonLexer(ensurenl=False), HtmlFormatter(nowrap=True)


def environment() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        finalize=_without_control_characters,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters |= {"python": _highlighted, "counted": counted, "quote": quote}
    return templates


def data_script(name: str, data: object) -> File:
    """Data that a page loads when it needs it. A script, since a file: page may not fetch."""
    packed = base64.b64encode(zlib.compress(as_json(data, separators=(",", ":")).encode()))
    return f"data/{name}.js", f'canitorch.packed[{json.dumps(name)}]="{packed.decode()}";\n'


def in_javascript(pattern: str) -> str:
    return re.sub(r"\(\?P=(\w+)\)", r"\\k<\1>", pattern.replace("(?P<", "(?<"))


@lru_cache(maxsize=64)
def _highlighted(source: str) -> Markup:
    return Markup(pygments.highlight(printable(source), LEXER, FORMATTER).rstrip("\n"))


def _without_control_characters(value: object) -> object:
    value = str(value) if isinstance(value, ReleaseSet) else value
    if type(value) is str and not value.isprintable():
        return printable(value).translate(NOT_IN_XML)
    return value
