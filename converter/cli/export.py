"""`reqs2ttl export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from converter.cli.options import Data, Quiet
from converter.cli.output import count, say


def command(
    file: Annotated[
        Path,
        Argument(metavar="FILE", help="Ends in .ttl, .nt, .jsonld, .rdf, .csv, .xlsx, .reqif or .reqifz."),
    ],
    data: Data = None,
    quiet: Quiet = False,
) -> None:
    """Write the graph as RDF, a spreadsheet or ReqIF.

    The ending chooses the format. An existing FILE is replaced only once the new one is whole.

    \b
    Example:
      reqs2ttl export requirements.xlsx
    """
    from converter.jobs.export import export

    written = export(file, data=data)
    say(f"Wrote {written} ({count(written.stat().st_size, 'byte')}).", quiet)
