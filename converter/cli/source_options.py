"""SOURCE and its options, as all `html` and `xml` commands take them."""

from collections.abc import Callable
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from converter.cli.fetch_options import POLITENESS
from converter.cli.options import Jobs, Scheduler

Command = Callable[..., None]

Source = Annotated[
    str,
    Argument(
        metavar="SOURCE",
        show_default=False,
        help="A file, a folder, a CSV, JSON or XML export, an SQLite file or a database URL.",
    ),
]
Replace = Annotated[bool, Option("--replace", help="Let --output write over an unrelated file or folder.")]
Journal = Annotated[
    Path | None,
    Option(
        "--journal", metavar="FILE", help="Where --apply records changes. Default: in ./reqs2ttl-journals."
    ),
]


def _option(name: str, annotation: Any, default: object = None) -> Parameter:
    return Parameter(name, Parameter.KEYWORD_ONLY, annotation=annotation, default=default)


def _text(name: str, metavar: str, help: str) -> Parameter:
    return _option(
        name, Annotated[str | None, Option(f"--{name.replace('_', '-')}", metavar=metavar, help=help)]
    )


ROWS = (
    _text("table", "NAME", "The database's table."),
    _text("records", "PATH", "Where the records stand in an XML or JSON file, such as //item."),
    _text(
        "key", "COLUMN", "A unique column, or several: A,B. Default: the primary key, or the row's number."
    ),
    _text("column", "COLUMN", "The column with the documents."),
    _text("where", "SQL", "Only the rows that meet this condition."),
)
FETCH = _option(
    "fetch",
    Annotated[bool, Option("--fetch", help="The column holds a URL to download, not the document.")],
    False,
)
PAGES = (
    *ROWS,
    _text("base_url", "URL", "Where the pages are published."),
    _text("url_column", "COLUMN", "The column with each row's own address."),
    _text("url_template", "URL", "Each row's own address, with {key} or {COLUMN} in it."),
    _option(
        "url_alias",
        Annotated[
            list[str] | None,
            Option(
                "--url-alias",
                metavar="URL",
                help="A further form of that address, with * for any text. Repeatable.",
            ),
        ],
    ),
    FETCH,
)
_WORKERS = (_option("jobs", Jobs), _option("scheduler", Scheduler))


def source_options(*options: Parameter) -> Callable[[Command], Command]:
    """Shows Typer these options, --jobs and --scheduler in the place of a command's `**options`."""
    return with_options(*options, *(POLITENESS if FETCH in options else ()), *_WORKERS)


def with_options(*options: Parameter) -> Callable[[Command], Command]:
    def extended(command: Command) -> Command:
        *own, _ = signature(command).parameters.values()
        command.__signature__ = signature(command).replace(parameters=[*own, *options])  # type: ignore[attr-defined]
        return command

    return extended
