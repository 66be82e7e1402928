"""Builds the command from `commands/`, and turns errors into a line and an exit code."""

import ast
import dataclasses
import importlib
import inspect
import os
import pkgutil
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Sequence
from inspect import Parameter
from itertools import takewhile
from pathlib import Path
from typing import Annotated, Any

import typer

from canitorch import __version__
from canitorch.cli import commands
from canitorch.cli.help import GroupedCommands, GroupedOptions
from canitorch.cli.options import Verbose
from canitorch.core.errors import CanitorchError, ExitCode
from canitorch.core.garbage_collector import garbage_collector_paused
from canitorch.core.text import notices_printed, printable, without_credentials


def run() -> None:
    sys.unraisablehook = _keep_interrupt
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    with garbage_collector_paused():
        app = build_app(sys.argv[1:])
    with notices_printed():
        app(prog_name="canitorch")


def _keep_interrupt(unraisable: "sys.UnraisableHookArgs") -> None:
    """Python drops a Ctrl-C that lands in a finaliser, such as that of Dask's futures."""
    if unraisable.exc_type is KeyboardInterrupt:
        threading.Timer(0.05, os.kill, [os.getpid(), signal.SIGTERM]).start()
    else:
        sys.__unraisablehook__(unraisable)


class _Commands(GroupedCommands):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except Exception as error:
            if hasattr(error, "format_message"):  # a mistake in the options
                _say_error(error.format_message(), "See --help.")
            raise


def build_app(words: Sequence[str]) -> typer.Typer:
    """Only the command that `words` name gets its options."""
    app = typer.Typer(
        cls=_Commands,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback()(_top_level)
    modules = {each.name.rstrip("_"): each.name for each in pkgutil.iter_modules(commands.__path__)}
    if "_CANITORCH_COMPLETE" in os.environ:  # a shell asks how the line could go on
        words = (
            os.environ.get("COMP_WORDS") or os.environ.get("_TYPER_COMPLETE_ARGS", "")
        ).split()[1:]
    asked = next((word for word in words if not word.startswith("-")), None)
    for name in modules:
        if name == asked:  # importing every command would take longer than most answers
            module = importlib.import_module(f"{commands.__name__}.{modules[name]}")
            app.command(name, cls=GroupedOptions)(_adapt(module.command))
        else:
            app.command(name, help="" if asked else _help_of(modules[name]))(lambda: None)
    return app


def _help_of(module: str) -> str | None:
    body = ast.parse(Path(commands.__path__[0], f"{module}.py").read_bytes()).body
    return next(ast.get_docstring(each) for each in body if isinstance(each, ast.FunctionDef))


def _print_version(asked: bool) -> None:
    if asked:
        print(f"canitorch {__version__}")
        raise typer.Exit


def _top_level(
    context: typer.Context,
    verbose: Verbose = False,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """Does this work on that PyTorch? Measured on every release."""
    context.obj = verbose


def _adapt(command: Callable[..., ExitCode | None]) -> Callable[..., None]:
    """Spreads a dataclass parameter into options, so that shared options are declared once."""
    declared = inspect.signature(command).parameters
    groups: dict[str, Any] = {
        name: each.annotation
        for name, each in declared.items()
        if dataclasses.is_dataclass(each.annotation)
    }
    parameters = [each for name, each in declared.items() if name not in (*groups, "verbose")]
    for group in groups.values():
        parameters += inspect.signature(group).parameters.values()
    parameters += [
        Parameter("verbose", Parameter.KEYWORD_ONLY, default=False, annotation=Verbose),
        Parameter("context", Parameter.KEYWORD_ONLY, annotation=typer.Context),
    ]

    def adapted(context: typer.Context, verbose: bool, **arguments: Any) -> None:
        for name, group in groups.items():
            own = {field.name: arguments.pop(field.name) for field in dataclasses.fields(group)}
            arguments[name] = group(**own)
        verbose = verbose or context.obj
        arguments |= {"verbose": verbose} if "verbose" in declared else {}
        raise typer.Exit(_exit_code_of(lambda: command(**arguments), verbose))

    keywords = [each.replace(kind=Parameter.KEYWORD_ONLY) for each in parameters]
    adapted.__signature__ = inspect.Signature(keywords)  # type: ignore[attr-defined]
    adapted.__annotations__ = {each.name: each.annotation for each in parameters}
    adapted.__doc__ = command.__doc__
    return adapted


def _exit_code_of(command: Callable[[], ExitCode | None], verbose: bool) -> ExitCode:
    try:
        return command() or ExitCode.DONE
    except KeyboardInterrupt:
        print("Interrupted. What had finished is kept.", file=sys.stderr)
        _say_error("Interrupted.", "")
        return ExitCode.INTERRUPTED
    except BrokenPipeError:  # as in `canitorch show | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return ExitCode.DONE
    except Exception as error:
        if isinstance(error, CanitorchError):
            message, code = str(error), error.exit_code
        elif isinstance(error, OSError):
            message, code = str(error), ExitCode.COULD_NOT_RUN
        else:
            message = f"{error!r}. This is a bug in canitorch: please report it with --verbose."
            code = ExitCode.COULD_NOT_RUN
        details = traceback.format_exc() if verbose else ""
        print(printable(without_credentials(f"{details}error: {message}")), file=sys.stderr)
        _say_error(
            *(
                (error.cause, error.next_step)
                if isinstance(error, CanitorchError)
                else (message, "")
            )
        )
        return code


def _say_error(message: str, next_step: str) -> None:
    """Under --json, unless an answer stands there already."""
    if "--json" in takewhile("--".__ne__, sys.argv[1:]):
        from canitorch.cli import output

        message, next_step = (printable(without_credentials(each)) for each in (message, next_step))
        if not output.documents_said:
            output.say_json(output.ErrorAnswer(output.Problem(message, next_step or None)))
