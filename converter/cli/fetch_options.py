"""The options for downloading, which `html fetch` and every command with --fetch take."""

from inspect import Parameter
from typing import Annotated, Any

from typer import Option

from converter.model.amounts import bytes_of
from converter.model.settings.fetch import FetchSettings


def _option(name: str, kind: Any, metavar: str | None, help: str, **more: Any) -> Parameter:
    flag = f"--{name.replace('_', '-')}"
    annotation = Annotated[
        kind, Option(flag, metavar=metavar, help=help, rich_help_panel="Downloads", **more)
    ]
    return Parameter(
        name, Parameter.KEYWORD_ONLY, annotation=annotation, default=getattr(FetchSettings, name)
    )


def _size(text: object) -> int:
    return bytes_of(str(text), "--max-size")


POLITENESS = (
    _option("per_host", int, "N", "Requests at a time to one host."),
    _option("delay", float, "SECONDS", "Least time between two requests to one host."),
    _option("retries", int, "N", "Further tries after 429, 5xx or no answer."),
    _option("timeout", float, "SECONDS", "The time that one request may take."),
    _option("max_size", int, "SIZE", "Refuse a larger page: bytes, or as in 5MB.", parser=_size),
    _option("user_agent", str, "TEXT", "The User-Agent header, and the name sought in robots.txt."),
    _option("ignore_robots", bool, None, "Do not read robots.txt; for a site of your own."),
)
