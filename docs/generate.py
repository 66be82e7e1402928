"""Writes the pages of the reference that follow from the code: python docs/generate.py"""

import inspect
from pathlib import Path

import typer

from canitorch.cli.app import build_app
from canitorch.cli.commands.schema import ANSWERS, schema_for
from canitorch.cli.help import COMMAND_GROUPS, OPTION_GROUPS, options_by_group
from canitorch.core.grouping import grouped

REFERENCE = Path(__file__).parent / "reference"
MADE = "`python docs/generate.py` writes this page from the code."
PLAIN = {"integer": "number", "boolean": "true or false", "string": "text"}


def table(headings, rows):
    rows = [headings, ["---"] * len(headings), *rows]
    return "\n".join(
        f"| {' | '.join(e.replace('|', chr(92) + '|') for e in row)} |" for row in rows
    )


def plain(text):
    return " ".join(text.split()).replace("<", "&lt;")


def commands_page():
    parts = ["# Commands and options", f"This is what `--help` prints. {MADE}"]
    shared = {title: [] for title in OPTION_GROUPS}
    for name in (name for names in COMMAND_GROUPS.values() for name in names):
        command = typer.main.get_command(build_app([name])).commands[name]
        groups = options_by_group(command, typer.Context(command, help_option_names=[]))
        own = [*groups.pop("Arguments", []), *groups.pop("Options", [])]
        parts += [f"## {name}", *map(plain, inspect.cleandoc(command.help).split("\n\n"))]
        parts.append(table(["Takes", "For"], [(f"`{flag}`", plain(what)) for flag, what in own]))
        if groups:
            parts.append("It also takes [shared options](#shared-options).")
        for title, rows in groups.items():
            shared[title] += [(row, name) for row in rows]
    parts.append("## Shared options")
    for title, rows in shared.items():
        alike = grouped(rows).items()
        rows = [(f"`{flag}`", plain(what), ", ".join(names)) for (flag, what), names in alike]
        parts += [f"### {title}", table(["Option", "For", "In"], rows)]
    return "\n\n".join(parts) + "\n"


def in_words(schema, names):
    if "$ref" in schema:
        name = names[schema["$ref"].rpartition("/")[2]]
        return f"[{name}](#{name.lower()})"
    if "anyOf" in schema:
        return " or ".join(dict.fromkeys(in_words(each, names) for each in schema["anyOf"]))
    if "enum" in schema:
        return ", ".join(f"`{str(each).lower()}`" for each in schema["enum"])
    if "items" in schema:
        return f"list of {in_words(schema['items'], names)}"
    if schema.get("additionalProperties"):
        return f"object of {in_words(schema['additionalProperties'], names)}"
    return PLAIN.get(schema.get("type"), schema.get("type", "any")).replace("array", "list")


def json_page():
    """Two types of one name get a number, so each is known by its keys."""
    known, tables, answers = {}, {}, []
    for command in ANSWERS:
        schema, names = schema_for(command), {}
        for name, each in schema["$defs"].items():
            bare = name.rstrip("0123456789")
            namesakes = sum(other == bare for other, _ in known)
            key = bare, tuple(each["properties"])
            names[name] = known.setdefault(key, f"{bare}{namesakes + 1 if namesakes else ''}")
        answers.append((f"`{command}`", in_words({"anyOf": schema["anyOf"][:-1]}, names)))
        for name, each in schema["$defs"].items():
            tables[names[name]] = [
                (
                    f"`{key}`" + ("" if key in each["required"] else ", if set"),
                    in_words(field, names),
                    plain(field.get("description", "")),
                )
                for key, field in each["properties"].items()
            ]
    parts = [
        "# JSON",
        "With `--json`, standard output is one document, and progress goes to standard error. "
        "An error is an [ErrorAnswer](#erroranswer). Later releases may add keys. "
        f"`canitorch schema COMMAND` prints the same as a JSON Schema. {MADE}",
        table(["Command", "Prints"], answers),
    ]
    for name in sorted(tables):
        parts += [f"## {name}", table(["Key", "Type", "Holds"], tables[name])]
    return "\n\n".join(parts) + "\n"


PAGES = {"commands.md": commands_page, "json.md": json_page}

if __name__ == "__main__":
    for name, text_of in PAGES.items():
        (REFERENCE / name).write_text(text_of(), "utf-8")
