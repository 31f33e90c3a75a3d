"""The options by which `build` and `diff` find requirements."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option


class IdPlace(StrEnum):
    NAME = "name"
    CONTENT = "content"


Pattern = Annotated[
    list[str] | None,
    Option(
        "--pattern", metavar="P", help="Where requirements lie, such as 'docs/{id}.{lang}.md'. Repeatable."
    ),
]
Exclude = Annotated[
    list[str] | None, Option("--exclude", metavar="GLOB", help="Files to leave out. Repeatable.")
]
Languages = Annotated[str | None, Option("--languages", metavar="en,de", help="Read only these languages.")]
IdFrom = Annotated[
    IdPlace | None,
    Option("--id-from", help="Take IDs from file names (default), or front matter and self-links."),
]
Config = Annotated[Path | None, Option("--config", metavar="FILE", help="The settings file.")]
