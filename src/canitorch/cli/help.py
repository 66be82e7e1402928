"""The layout of --help: commands by who needs them, and options with the common ones first."""

import re
from typing import Any

from typer.core import TyperCommand, TyperGroup

COMMAND_GROUPS = {
    "To ask about torch, with no download": ["why", "stack", "check", "api", "diff", "values"],
    "To examine what you have installed": ["doctor"],
    "To run your own code on many releases": ["try", "revive", "bisect", "shrink", "warm", "cache"],
    "For other programs": ["workflow", "schema"],
    "To read the table of cases": ["show", "report"],
    "To keep a table": ["init", "new", "run", "census", "cells", "update", "bundle", "merge"],
}
LEADING = ["--torch", "--with", "-c", "--pytest", "--explain", "--against"]
# An option that is in none of these is the command's own, and comes first.
OPTION_GROUPS = {
    "Packages and Python": "--with-requirements --as-of --python-version --no-dependencies",
    "Time and comparison": "--timeout --warm --watch --jobs --tolerance --same-draws --then",
    "What the code may reach": "--include --allow-write --env --memory --unconfined",
    "Where it runs": "--device --without-gpu --backend --python --source --stock --budget "
    "--base-image --scheduler --no-tls --shard",
    "Output": "--markdown --json --html --pin --results --verbose --help",
}
MOST_UNGROUPED = 14
PYTHON_TYPE = re.compile(r" +<(list\[\w+]|str|path)>$")


def options_by_group(command: Any, context: Any) -> dict[str, list[tuple[str, str]]]:
    """Each as it is written, with what it does."""
    every = command.get_params(context)
    titles = {flag: title for title, flags in OPTION_GROUPS.items() for flag in flags.split()}
    titles = titles if len(every) > MOST_UNGROUPED else {}
    groups: dict[str, list[tuple[str, str]]] = {
        e: [] for e in ["Arguments", "Options", *OPTION_GROUPS]
    }
    for each in sorted(every, key=lambda each: [*LEADING, each.opts[0]].index(each.opts[0])):
        if record := each.get_help_record(context):
            own = next((titles[flag] for flag in each.opts if flag in titles), "Options")
            title = "Arguments" if each.param_type_name == "argument" else own
            groups[title].append((PYTHON_TYPE.sub("", record[0]), record[1]))
    return {title: rows for title, rows in groups.items() if rows}


class GroupedOptions(TyperCommand):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        for title, rows in options_by_group(self, ctx).items():
            with formatter.section(title):
                formatter.write_dl(rows)


class GroupedCommands(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        others = sorted(set(self.commands).difference(*COMMAND_GROUPS.values()))
        for title, names in (COMMAND_GROUPS | ({"Others": others} if others else {})).items():
            summaries = {name: self.commands[name].get_short_help_str(200) for name in names}
            with formatter.section(title):
                formatter.write_dl([(name.ljust(6), each) for name, each in summaries.items()])
