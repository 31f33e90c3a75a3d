"""SOURCE and its options, as all `html` and `xml` commands take them."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Source = Annotated[
    str,
    Argument(
        metavar="SOURCE",
        show_default=False,
        help="A file, a folder, a CSV or JSON Lines file, an SQLite file or a database URL.",
    ),
]
Table = Annotated[str | None, Option("--table", metavar="NAME", help="The database's table.")]
Key = Annotated[
    str | None,
    Option("--key", metavar="COLUMN", help="A unique column. Default: the primary key, or the row's number."),
]
Column = Annotated[str | None, Option("--column", metavar="COLUMN", help="The column with the documents.")]
Where = Annotated[str | None, Option("--where", metavar="SQL", help="Only the table's rows that meet this.")]
BaseUrl = Annotated[str | None, Option("--base-url", metavar="URL", help="Where the pages are published.")]
UrlColumn = Annotated[
    str | None, Option("--url-column", metavar="COLUMN", help="The column with each row's own address.")
]
UrlTemplate = Annotated[
    str | None,
    Option("--url-template", metavar="URL", help="Each row's own address, with {key} or {COLUMN} in it."),
]
Fetch = Annotated[bool, Option("--fetch", help="The column holds a URL to download, not the document.")]
Journal = Annotated[
    Path | None,
    Option(
        "--journal", metavar="FILE", help="Where --apply records changes. Default: in ./reqs2ttl-journals."
    ),
]
