"""How hard one host is pressed: requests at a time, pauses, and when to give it up."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC
from email.utils import parsedate_to_datetime

from converter.model.settings.fetch import FetchSettings
from converter.sources.http.outcomes import FetchFailure

MAX_PAUSE_SECONDS = 600
MAX_SILENCES = 20


class Host:
    def __init__(self, settings: FetchSettings) -> None:
        self._slots = asyncio.Semaphore(settings.per_host)
        self._queue = asyncio.Lock()
        self._delay = settings.delay
        self._last_start = self._paused_until = float("-inf")
        self._silences = 0
        self._given_up: str | None = None

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        async with self._slots:
            async with self._queue:
                while not self._given_up and (wait := self._next_start() - time.monotonic()) > 0:
                    await asyncio.sleep(wait)
                self._last_start = time.monotonic()
            if self._given_up:
                raise FetchFailure("unavailable", f"not tried: {self._given_up}")
            yield

    def _next_start(self) -> float:
        return max(self._last_start + self._delay, self._paused_until)

    def slow_down(self, delay: float) -> None:
        if self._can_wait(delay):
            self._delay = max(self._delay, delay)

    def pause(self, retry_after: str) -> None:
        """Retry-After speaks for the host, so every request to it waits."""
        seconds = _seconds_until(retry_after.strip())
        if self._can_wait(seconds):
            self._paused_until = max(self._paused_until, time.monotonic() + seconds)

    def _can_wait(self, seconds: float) -> bool:
        if seconds > MAX_PAUSE_SECONDS:
            self._given_up = f"the host asks for a pause of {seconds:,.0f} s, more than {MAX_PAUSE_SECONDS} s"
        return not self._given_up

    def note_answer(self) -> None:
        self._silences = 0

    def note_no_answer(self) -> None:
        """A host that is down would otherwise cost every remaining URL all its time-outs."""
        self._silences += 1
        if self._silences >= MAX_SILENCES:
            self._given_up = f"the host did not answer for {MAX_SILENCES} URLs in a row"


def _seconds_until(retry_after: str) -> float:
    try:
        return float(retry_after)
    except ValueError:
        pass
    try:
        moment = parsedate_to_datetime(retry_after)
    except (ValueError, OverflowError):
        return 0
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() - time.time()
