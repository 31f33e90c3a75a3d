"""The `reqs2ttl` program: its commands, and how errors become exit codes."""

import gc
import os
import sys
import warnings
from importlib import import_module
from io import TextIOWrapper
from typing import Annotated, Any, ClassVar

import typer
from typer.core import TyperGroup

from converter.cli.output import discard_output, print_error
from converter.cli.signals import exit_after_clean_up_on_signal
from converter.model.errors import ExitCode, Reqs2ttlError
from converter.model.version import VERSION


class _Commands(TyperGroup):
    """Loads only the command that is called. Each is `command` in the module of its name."""

    package = "converter.cli"
    names: ClassVar = [
        "init",
        "build",
        "query",
        "status",
        "check",
        "trace",
        "diff",
        "export",
        "serve",
        "site",
        "publish",
        "html",
        "xml",
    ]

    def list_commands(self, ctx: Any) -> list[str]:
        return self.names

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in self.names:
            return None
        if cmd_name in _GROUPS:
            return _GROUPS[cmd_name](name=cmd_name, help=_GROUPS[cmd_name].__doc__, **_GROUP_STYLE)
        single = typer.Typer(add_completion=False, rich_markup_mode=None)
        single.command(cmd_name)(import_module(f"{self.package}.{cmd_name}").command)
        return typer.main.get_command(single)


class _HtmlCommands(_Commands):
    """Download HTML pages, extract from them and change their links."""

    package = "converter.cli.html"
    names: ClassVar = ["fetch", "links", "order", "relink", "tables", "text"]


class _XmlCommands(_Commands):
    """Extract and migrate values in XML documents."""

    package = "converter.cli.xml"
    names: ClassVar = ["extract", "migrate", "undo"]


_GROUPS = {"html": _HtmlCommands, "xml": _XmlCommands}
_GROUP_STYLE: dict[str, Any] = {"no_args_is_help": True, "rich_markup_mode": None}

app = typer.Typer(cls=_Commands, add_completion=False, pretty_exceptions_enable=False, **_GROUP_STYLE)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"reqs2ttl {VERSION}")
        raise typer.Exit


@app.callback()
def _program(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Markdown requirements, HTML pages and XML records as one RDF graph."""


def main() -> None:
    # The jobs make millions of objects and few cycles; the collector's default pace only costs time.
    gc.set_threshold(50_000)
    # numpy serves only the language model's tiny products, and its thread pool would spin on every core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Cron has no locale, and the output formats are UTF-8 by definition.
    for stream, is_for_people in ((sys.stdout, sys.stdout.isatty()), (sys.stderr, True)):
        if isinstance(stream, TextIOWrapper):
            buffering = {"line_buffering": is_for_people, "write_through": False}
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline=None, **buffering)
    exit_after_clean_up_on_signal()
    # The libraries' warnings are for programmers, and cron would mail them. Workers read the variable.
    if not sys.warnoptions:
        warnings.simplefilter("ignore")
        os.environ["PYTHONWARNINGS"] = "ignore"
    try:
        try:
            app(prog_name="reqs2ttl")
        finally:
            gc.freeze()  # spares the collections at exit, which take a tenth of a short command's time
            sys.stdout.flush()
    except Reqs2ttlError as error:
        print_error(f"error: {error}")
        sys.exit(error.exit_code)
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            print_error(f"error: {error}")
        discard_output(sys.stdout.fileno())
        sys.exit(ExitCode.ENVIRONMENT)
