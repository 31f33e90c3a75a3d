"""Which pages a staging table already holds the rows of.

The record is only a cache. It lies beside the staging table, and a page counts as parsed only while that
table has as many rows for it as were written.
"""

from collections import Counter
from dataclasses import replace
from hashlib import blake2b
from pathlib import Path

from converter.jobs.html.outputs import Failures, write_rows
from converter.model.documents import Document, digest_of
from converter.model.version import VERSION
from converter.sources.output_rows import has_output, output_rows
from converter.sources.outputs import OutputPlan

_COLUMNS = ("document_digest", "page_digest", "row_count")


class ParsedPages:
    def __init__(self, staging: OutputPlan, options: object, staged_rows: Counter[str]) -> None:
        """`options` are all else that a page's rows depend on."""
        self._plan = _plan_beside(staging)
        self._options = ascii((VERSION, options)).encode()
        self._staged_rows = staged_rows
        self._exists = has_output(self._plan)
        self._is_kept = staging.policy == "update" or self._exists
        rows = output_rows(self._plan, _COLUMNS) if staging.policy == "update" else ()
        self._recorded = {key: (digest, count) for key, digest, count in (map(r.get, _COLUMNS) for r in rows)}
        self._new: dict[str, tuple[str, int]] = {}

    def has(self, name: str, page: Document) -> bool:
        recorded = self._recorded.get(_key(name))
        return recorded is not None and recorded == (self._digest(page), self._staged_rows[name])

    def add(self, name: str, page: Document, row_count: int) -> None:
        if self._is_kept:
            self._new[_key(name)] = self._digest(page), row_count

    def withdraw(self, failures: Failures) -> None:
        """Comes before rows are replaced: after a kill, an old entry must not vouch for new rows."""
        if self._exists:
            self._write({key: ("", count) for key, (_, count) in self._new.items()}, failures)

    def save(self, failures: Failures) -> None:
        self._write(self._new, failures)

    def _write(self, entries: dict[str, tuple[str, int]], failures: Failures) -> None:
        if entries:
            rows = ((key, dict(zip(_COLUMNS, (key, *rest), strict=True))) for key, rest in entries.items())
            write_rows(self._plan, rows, failures)

    def _digest(self, page: Document) -> str:
        return blake2b(self._options + digest_of(page), digest_size=16).hexdigest()


def _key(name: str) -> str:
    """A URL may be too long for a database's index."""
    return blake2b(name.encode(), digest_size=16).hexdigest()


def _plan_beside(staging: OutputPlan) -> OutputPlan:
    plan = replace(staging, columns=_COLUMNS, key=_COLUMNS[0], policy="update", apply=True, group=None)
    if staging.table:
        return replace(plan, table=f"{staging.table}_parsed")
    path = Path(staging.output)
    return replace(plan, output=str(path.with_name(f".{path.name}.parsed.jsonl")))
