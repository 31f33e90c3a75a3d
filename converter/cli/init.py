from typing import Annotated

from typer import Argument

from converter.cli.options import Quiet
from converter.cli.output import count, say


def command(
    source: Annotated[
        str, Argument(metavar="[SOURCE]", help="A git URL, bundle, bare repository or folder.")
    ] = ".",
    quiet: Quiet = False,
) -> None:
    """Write ./reqs2ttl.toml from what a build would find.

    With that file, later builds do not depend on a guess. An existing one is never written over.

    \b
    Example:
      reqs2ttl init https://github.com/acme/requirements.git
    """
    from converter.jobs.init import init

    report = init(source)
    say(f"{count(report.requirements, 'requirement')} ({report.found})", quiet)
    say(f"Wrote {report.file}. Read it, then run `reqs2ttl build`.", quiet)
