"""An answer as its readers get it."""

import io
import json

from rich.console import Console

from canitorch.render.json import as_json
from canitorch.render.markdown import as_markdown
from canitorch.render.terminal import WIDTH_WHEN_PIPED, draw


def as_document(answer):
    return json.loads(as_json(answer))


def in_markdown(answer):
    return as_markdown(answer.view())


def as_text(answer):
    console = Console(file=io.StringIO(), width=WIDTH_WHEN_PIPED)
    draw(answer.view(), console)
    return console.file.getvalue()
