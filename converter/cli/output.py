"""Messages, findings and progress. All of it goes to stderr."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from converter.model.findings import Finding

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """The text without control characters, which a terminal would obey."""
    return _CONTROL.sub("\ufffd", text)


def discard_output(descriptor: int) -> None:
    """For a stream that has failed, which Python would flush again at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)


def print_error(message: object) -> None:
    try:
        print(printable(str(message)), file=sys.stderr)
    except OSError:
        # As with a log on a full disk. The job goes on, and the exit code still tells its outcome.
        discard_output(sys.stderr.fileno())


def say(message: object, quiet: bool) -> None:
    if not quiet:
        print_error(message)


def print_findings(findings: Iterable["Finding"], quiet: bool) -> None:
    for finding in findings:
        say(finding, quiet and finding.severity != "error")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@contextmanager
def progress_bar(title: str, quiet: bool) -> Iterator[Callable[[int, int | None], None]]:
    """A function of (done, total) that draws a bar, on a terminal only."""
    if quiet or not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
