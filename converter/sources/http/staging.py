"""One run of `html fetch`: which URLs are due, and what came of them."""

import asyncio
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from converter.model.errors import ExitCode
from converter.model.findings import Finding, Severity
from converter.sources.http.addresses import Address
from converter.sources.http.client import Client
from converter.sources.http.log import LoggedFetch
from converter.sources.http.outcomes import NOT_FOUND, FetchFailure
from converter.sources.http.stage import Stage

# URLs under way. More than there are connections, so that a slow host does not hold up the others.
WINDOW = 256


@dataclass
class FetchReport:
    fetched: int = 0
    unchanged: int = 0  # the server confirmed the staged copy
    skipped: int = 0  # staged by an earlier run
    findings: list[Finding] = field(default_factory=list)

    @property
    def exit_code(self) -> ExitCode:
        errors = {finding.code for finding in self.findings if finding.severity == "error"}
        if "unavailable" in errors:
            return ExitCode.ENVIRONMENT
        return ExitCode.INPUT if errors else ExitCode.DONE


@dataclass
class Staging:
    client: Client
    stage: Stage
    refresh: float | None  # seconds
    report: FetchReport
    progress: Callable[[int, int | None], None]
    _started: float = field(default_factory=time.time)
    _under_way: set[str] = field(default_factory=set)
    _visits: int = 0

    async def visit(self, address: Address, *, trust_absence: bool = True) -> LoggedFetch | FetchFailure:
        """The staged copy, asking the server only if the log has no answer that still holds."""
        self._visits += 1
        self.progress(self._visits, None)
        before = self.stage.entry(address.key)
        if before and self._is_fresh(before):
            if before.file and not (before.failure and self.refresh is not None):
                self.report.skipped += 1
                return before
            if before.status in NOT_FOUND and trust_absence:
                earlier = f"{before.failure} in an earlier run; --refresh asks again"
                return FetchFailure("not-found", earlier, before.status)
        try:
            page = await self.client.get(address, before)
        except FetchFailure as failure:
            self.stage.save_failure(address.key, failure, before)
            return failure
        entry = self.stage.save_page(address.key, page, before)
        if page.status == 304:
            self.report.unchanged += 1
        else:
            self.report.fetched += 1
        return entry

    def _is_fresh(self, entry: LoggedFetch) -> bool:
        return self.refresh is None or entry.fetched_at > self._started - self.refresh

    def discard(self, entry: LoggedFetch, reason: str) -> None:
        """Takes back a visit whose answer turned out to be no page."""
        self.stage.discard(entry, reason)
        if entry.fetched_at < self._started:
            self.report.skipped -= 1
        elif entry.status == 304:
            self.report.unchanged -= 1
        else:
            self.report.fetched -= 1

    def tell(self, address: Address, failure: FetchFailure) -> None:
        # Leaving out what robots.txt forbids is the intended result.
        severity: Severity = "warning" if failure.cause == "disallowed" else "error"
        self.report.findings.append(Finding(failure.cause, severity, address.name, None, str(failure)))

    async def visit_all(self, addresses: Iterable[Address | Finding]) -> None:
        remaining = iter(addresses)
        workers = [asyncio.create_task(self._work_through(remaining)) for _ in range(WINDOW)]
        try:
            await asyncio.gather(*workers)
        finally:
            await cancel(workers)

    async def _work_through(self, addresses: Iterator[Address | Finding]) -> None:
        for position, address in enumerate(addresses):
            if isinstance(address, Finding):
                self.report.findings.append(address)
            elif not self._is_repeat(address.key):
                self._under_way.add(address.key)
                if isinstance(outcome := await self.visit(address), FetchFailure):
                    self.tell(address, outcome)
                self._under_way.remove(address.key)
            if position % WINDOW == WINDOW - 1:
                await asyncio.sleep(0)  # a long stretch of staged URLs must not starve the open requests

    def _is_repeat(self, key: str) -> bool:
        entry = self.stage.entry(key)
        return key in self._under_way or bool(entry and self._started <= entry.fetched_at <= time.time())


async def cancel(tasks: Iterable[asyncio.Task[None]]) -> None:
    for task in (running := list(tasks)):
        task.cancel()
    await asyncio.gather(*running, return_exceptions=True)
