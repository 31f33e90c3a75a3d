"""A URL with a number in it, counted up until the pages end."""

import asyncio
import re
from dataclasses import dataclass

from converter.model.credentials import redact
from converter.model.errors import InputError, UsageError
from converter.model.findings import Finding, Severity
from converter.sources.http.addresses import Address, parse_address
from converter.sources.http.log import LoggedFetch
from converter.sources.http.outcomes import FetchFailure
from converter.sources.http.staging import WINDOW, Staging, cancel

_NUMBER = re.compile(r"\{n(?::(0\d{1,2})d?)?\}")
# After this many equal pages in a row, a number that no site has reached shows whether they are pages at all.
_EQUAL_PAGES = 20
_UNREACHED = 1_999_999_999
_NO_SUCH_PAGE = "the site gives this page for any unused number"


@dataclass(frozen=True)
class Template:
    pattern: str
    start: int
    end: int | None
    max_misses: int

    def __post_init__(self) -> None:
        if not _NUMBER.search(self.pattern.partition("#")[0]):
            raise UsageError("--template needs {n} where the number goes, as in 'https://host/post?id={n}'")
        if self.max_misses < 1:
            raise UsageError("--max-misses must be above 0")
        if self.end is not None and self.end < self.start:
            raise UsageError("--end must not be below --start")
        try:
            self.address(self.start)
        except InputError as error:
            raise UsageError(f"--template: {error}") from None

    def address(self, number: int) -> Address:
        return parse_address(_NUMBER.sub(lambda place: format(number, place[1] or ""), self.pattern))


class NumberedCrawl:
    """Asks for no number more than `max_misses` past a page, so the end does not depend on timing."""

    def __init__(self, template: Template, staging: Staging) -> None:
        self._template = template
        self._staging = staging
        self._last_page = template.start - 1
        self._equal: list[LoggedFetch] = []
        self._no_such_page: LoggedFetch | None = None

    async def run(self) -> None:
        template, number = self._template, self._template.start
        running: set[asyncio.Task[None]] = set()
        finished: asyncio.Queue[asyncio.Task[None]] = asyncio.Queue()
        try:
            while True:
                last = self._last_page + template.max_misses if template.end is None else template.end
                while number <= last and len(running) < WINDOW:
                    running.add(task := asyncio.create_task(self._visit(number)))
                    task.add_done_callback(finished.put_nowait)
                    number += 1
                if not running:
                    break
                running.remove(task := await finished.get())
                task.result()
        finally:
            await cancel(running)
        if self._last_page < template.start:
            advice = "if they begin later, use --start"
            self._tell("no-pages", "error", f"no page from {template.start} to {number - 1}; {advice}")

    async def _visit(self, number: int) -> None:
        address = self._template.address(number)
        outcome = await self._staging.visit(address, trust_absence=self._is_gap(number, address))
        if isinstance(outcome, FetchFailure):
            if outcome.cause != "not-found":
                self._staging.tell(address, outcome)
        elif self._no_such_page and _alike(outcome, self._no_such_page):
            self._staging.discard(outcome, _NO_SUCH_PAGE)
        else:
            self._last_page = max(self._last_page, number)
            if self._template.end is None and not self._no_such_page:
                await self._watch_for_endless_pages(outcome)

    def _is_gap(self, number: int, address: Address) -> bool:
        """Past the last page, a number that was missing may have been given out since."""
        entry_of = self._staging.stage.entry
        if not (entry := entry_of(address.key)) or entry.file:
            return False
        later = (
            entry_of(self._template.address(number + 1 + n).key) for n in range(self._template.max_misses)
        )
        return any(entry and entry.file for entry in later)

    async def _watch_for_endless_pages(self, entry: LoggedFetch) -> None:
        """Some sites answer every number: with "no such post", or with a redirect to their front page."""
        if self._equal and not _alike(self._equal[0], entry):
            self._equal = []
        (equal := self._equal).append(entry)
        if len(equal) != _EQUAL_PAGES:
            return
        try:
            page = await self._staging.client.get(self._template.address(_UNREACHED))
        except FetchFailure:
            return
        if _alike(entry, entry._replace(final_url=page.url, checksum=page.checksum)):
            self._no_such_page = entry
            for each in equal:
                self._staging.discard(each, _NO_SUCH_PAGE)
            self._tell("no-end", "info", "the site gives one page for any unused number; it is left out")

    def _tell(self, code: str, severity: Severity, message: str) -> None:
        finding = Finding(code, severity, redact(self._template.pattern), None, message)
        self._staging.report.findings.append(finding)


def _alike(one: LoggedFetch, other: LoggedFetch) -> bool:
    return one.checksum == other.checksum or one.final_url == other.final_url
