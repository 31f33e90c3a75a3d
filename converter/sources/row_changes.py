"""Which of a table's rows may have changed since the last build, told by blocks of rows.

Every row is still read. But to make a document and a unit of each takes several times as long as that.
"""

import json
import pickle
from collections.abc import Callable, Iterable, Iterator
from hashlib import sha256
from typing import Any
from zlib import crc32

_BLOCK_BYTES = 100_000  # on average


class RowChanges:
    """For one pass over the rows. `context` is all else that their triples depend on."""

    def __init__(self, checkpoint: bytes | None, context: str) -> None:
        self._context = sha256(context.encode(errors="backslashreplace")).digest()
        saved = checkpoint and checkpoint.startswith(self._context) and checkpoint[len(self._context) :]
        # Each block's digest, with the keys of its rows as a JSON array.
        self._before: dict[bytes, str] = pickle.loads(saved) if saved else {}
        self._same: dict[bytes, str] = {}
        self._changed: dict[bytes, str] = {}
        # As in `OpenSource`: it grows as the rows are read. None: all rows count as changed.
        self.scope: list[tuple[str, str]] | None = [] if saved else None
        # Keys that a new row shares with one that was left out. SQLite, for one, tells 1 from '1'.
        self.repeated: list[str] = []

    def changed(self, rows: Iterable[Any], key_of: Callable[[Any], str]) -> Iterator[Any]:
        """Leaves out the blocks that are as they were."""
        listed: set[str] = set()
        for digest, block in _blocks(rows):
            if digest in self._before:
                self._same[digest] = self._before.pop(digest)
                continue
            keys = list(map(key_of, block))
            self._changed[digest] = json.dumps(keys)
            if self.scope is not None:
                self.scope += [("", key) for key in keys if key not in listed]
                listed.update(keys)
            yield from block
        if self.scope is not None:
            former = set(_keys(self._before))
            self.scope += [("", key) for key in former - listed]
            if new := listed - former:
                self.repeated = sorted(new.intersection(_keys(self._same)))

    def checkpoint(self) -> bytes:
        """Once all rows are read."""
        return self._context + pickle.dumps(self._same | self._changed)


def _blocks(rows: Iterable[Any]) -> Iterator[tuple[bytes, list[Any]]]:
    """A row's own content decides whether a block ends with it, so a new row shifts no later block."""
    block, contents = [], []
    for row in rows:
        content = pickle.dumps(row)
        block.append(row)
        contents.append(content)
        if crc32(content) % _BLOCK_BYTES < len(content):
            yield sha256(b"".join(contents)).digest(), block
            block, contents = [], []
    if block:
        yield sha256(b"".join(contents)).digest(), block


def _keys(blocks: dict[bytes, str]) -> Iterator[str]:
    for keys in blocks.values():
        yield from json.loads(keys)
