"""Documents whose content is a URL, downloaded as they stream by."""

import asyncio
from collections.abc import Iterable, Iterator
from itertools import islice

from converter.model.documents import Document
from converter.model.errors import InputError
from converter.model.findings import Finding, unreadable
from converter.model.settings.fetch import FetchSettings
from converter.sources.http.addresses import parse_address
from converter.sources.http.client import MAX_CONNECTIONS, Client
from converter.sources.http.event_loop import event_loop
from converter.sources.http.outcomes import FetchFailure


def fetch_documents(
    rows: Iterable[Document | Finding], settings: FetchSettings | None = None
) -> Iterator[Document | Finding]:
    """One result for each row, in order, with the row's key as a finding's path.

    Requests run only while the caller waits, so a slow caller cannot make them time out.
    """
    remaining = iter(rows)
    with event_loop() as run:
        client = run(Client.open(settings or FetchSettings()))
        try:
            while batch := list(islice(remaining, MAX_CONNECTIONS)):
                yield from run(_fetch_batch(client, batch))
        finally:
            run(client.close())


async def _fetch_batch(client: Client, rows: list[Document | Finding]) -> list[Document | Finding]:
    return await asyncio.gather(*(_fetch_row(client, row) for row in rows))


async def _fetch_row(client: Client, row: Document | Finding) -> Document | Finding:
    if isinstance(row, Finding):
        return row
    cell = row.content.decode(errors="replace") if isinstance(row.content, bytes) else row.content
    if not cell or cell.isspace():
        return row._replace(content=None)
    try:
        address = parse_address(cell)
        page = await client.get(address)
    except InputError as error:
        return unreadable(error, row.key)
    except FetchFailure as failure:
        return Finding(failure.cause, "error", row.key, None, f"{address.name}: {failure}")
    return row._replace(content=page.body, url=page.url, charset=page.charset)
