"""An item's past: the versions of its file in which its own lines changed, and where it came from.

An item's lineage has the form of a file's (model/revisions.py). In place of a blob it names a version:
the digest of the item's lines, and the blob in which they first stood so.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from hashlib import blake2b

from converter.model.revisions import Version, extend_lineage, versions_of
from converter.requirements.layout.patterns import is_markdown
from converter.requirements.shapes.excerpt import Excerpt
from converter.requirements.splitter import Splitter

# An ID that leaves one file as it enters another has moved, if the texts are at least this alike.
_LEAST_LIKENESS = 0.5
_COMPARED_WORDS = 500
# Chinese and Japanese have no spaces: each character counts as a word.
_WORD = re.compile(r"[^\W\u2e80-\u9fff]+|\w")

# Among a file's lineages, it stands before the ID of an item that has left the file.
_GONE = "\0"

# ID → lineage
Lineages = dict[str, str]
# A file's path, its lineage, and the step at which it was deleted, if it was.
FilePast = tuple[str, str, int | None]


def version_name(excerpt: Excerpt, blob: str, lineage: str) -> str:
    """The last of the lineage, if the item has not changed since."""
    digest = blake2b(excerpt.markdown.encode(errors="replace"), digest_size=8).hexdigest()
    last = lineage[lineage.rfind(",") + 1 : -1]
    return last if last.startswith(digest) else f"{digest}@{blob}"


class ItemHistory:
    def __init__(
        self,
        splitter: Splitter,
        all_files: Callable[[], Iterable[FilePast]],
        known: dict[str, tuple[str, Lineages]],
    ) -> None:
        """`known` has, by path, a file's lineage as an earlier run saw it, and those of its items then."""
        self.known = known
        self._all_files = all_files
        self._split = lru_cache(maxsize=256)(splitter.earlier)
        self._versions: dict[tuple[str, str], Excerpt] = {}
        self._before_move: dict[str, dict[str, Lineages]] = defaultdict(lambda: {"": {}})

    def lineages(self, path: str, file_lineage: str) -> Lineages:
        seen, lineages = self.known.get(path, ("", {}))
        if seen == file_lineage:
            return lineages
        if not file_lineage.startswith(seen):
            seen, lineages = "", {}
        self.known[path] = file_lineage, self._walk(path, versions_of(file_lineage[len(seen) :]), lineages)
        return self.known[path][1]

    def excerpt(self, path: str, identifier: str, version: str) -> Excerpt | None:
        if (identifier, version) in self._versions:
            return self._versions[identifier, version]
        found = (self._split(path, version.partition("@")[2]) or {}).get(identifier)
        return found[0] if found else None

    def _walk(self, path: str, versions: list[Version], lineages: Lineages) -> Lineages:
        for step, time, blob, is_minor in versions:
            if (items := self._split(path, blob)) is None:
                continue
            before = lineages
            lineages = {
                _GONE + name.removeprefix(_GONE): lineage
                for name, lineage in before.items()
                if name.removeprefix(_GONE) not in items
            }
            new = {name: found[0] for name, found in items.items() if name not in before}
            moved = self._moved_here(new, step) if new and step > 1 else {}
            for name, (excerpt, *_) in items.items():
                lineage = before.get(name) or moved.get(name) or _restored(excerpt, before.get(_GONE + name))
                version = version_name(excerpt, blob, lineage)
                if not lineage.endswith(f",{version} "):
                    lineage = extend_lineage(lineage, step, str(time), version, is_minor)
                    self._versions[name, version] = excerpt
                lineages[name] = lineage
        return lineages

    def _moved_here(self, new: dict[str, Excerpt], step: int) -> Lineages:
        """The lineages of those that the same commit took out of another file."""
        origins: dict[str, tuple[float, str, str]] = {}
        for path, lineage, blob_before, blob_after in self._changes.get(step, ()):
            before = self._split(path, blob_before) or {}
            if new.keys().isdisjoint(before):
                continue
            after = (self._split(path, blob_after) if blob_after else None) or {}
            for name in (new.keys() & before.keys()) - after.keys():
                origin = _likeness(before[name][0], new[name]), lineage, path
                if origin[0] >= _LEAST_LIKENESS:
                    origins[name] = max(origin, origins.get(name, origin))
        return {
            name: self._as_of(path, lineage).get(name, "") for name, (_, lineage, path) in origins.items()
        }

    def _as_of(self, path: str, file_lineage: str) -> Lineages:
        """The lineages of a file's items at an earlier version. The walk goes on from the last one known."""
        known = self._before_move[path]
        if file_lineage not in known:
            seen = max(filter(file_lineage.startswith, known), key=len)
            known[file_lineage] = self._walk(path, versions_of(file_lineage[len(seen) :]), known[seen])
        return known[file_lineage]

    @cached_property
    def _changes(self) -> dict[int, list[tuple[str, str, str, str]]]:
        """By step, each file that changed: its path, its lineage until then, its blob before and after."""
        changes = defaultdict(list)
        for path, lineage, deleted_at in self._all_files():
            if not is_markdown(path):
                continue
            versions, length = versions_of(lineage), 0
            following = [(version.step, version.blob) for version in versions[1:]]
            following += [(deleted_at, "")] if deleted_at else []
            for version, written, (step, blob) in zip(versions, lineage.split(), following, strict=False):
                length += len(written) + 1
                changes[step].append((path, lineage[:length], version.blob, blob))
        return changes


def _restored(excerpt: Excerpt, lineage: str | None) -> str:
    """An item that comes back just as it left goes on with its past, as after a table was broken."""
    return lineage if lineage and lineage.endswith(f",{version_name(excerpt, '', lineage)} ") else ""


def _likeness(old: Excerpt, new: Excerpt) -> float:
    if old.body == new.body:
        return 1
    before, after = (_WORD.findall(each.body)[:_COMPARED_WORDS] for each in (old, new))
    return SequenceMatcher(None, before, after, autojunk=False).ratio()
