"""Options of the `xml` commands."""

from typing import Annotated

from typer import Option

from converter.model.errors import UsageError

Namespaces = Annotated[
    list[str] | None,
    Option("--namespace", metavar="PREFIX=URI", help="Match this prefix by URI, not by its spelling."),
]


def named_values(pairs: list[str] | None, option: str, form: str) -> dict[str, str]:
    named: dict[str, str] = {}
    for pair in pairs or []:
        name, _, value = (part.strip() for part in pair.partition("="))
        if not name or not value or "/" in name or "[" in name:
            raise UsageError(f"{option} takes {form}, not {pair!r}")
        if name in named:
            raise UsageError(f"{option} names {name} twice")
        named[name] = value
    return named
