"""Any version of a file of many requirements, read and split once."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from unicodedata import normalize

from converter.model import reqif
from converter.model.errors import InputError
from converter.model.findings import Finding, unreadable
from converter.model.revisions import Contents
from converter.requirements.files import Listing
from converter.requirements.shapes.excerpt import Excerpt

# The shapes are imported once a file is split, which most updates never do.
if TYPE_CHECKING:
    from converter.requirements.layout.definitions import Inventory
    from converter.requirements.shapes.outline import Outline
    from converter.requirements.shapes.reqif.excerpts import Exchange

_BATCH = 200
_SAMPLED = 40  # texts of a ReqIF file, to tell its language


def _outline(content: bytes | InputError, path: str) -> "Outline":
    from converter.requirements.shapes.outline import outline
    from converter.requirements.text import read_markdown

    if isinstance(content, InputError):
        raise InputError(content.message, path=path)
    return outline(normalize("NFC", read_markdown(content, path)), path)


def _conflict(page: "Outline") -> Finding | None:
    from converter.requirements.text import refuse_conflict

    try:
        refuse_conflict("\n".join(page.visible), [], page.path, 1)
    except InputError as error:
        return unreadable(error, page.path)
    return None


@dataclass
class Splitter:
    read: Callable[..., Contents]  # `Files.read`
    shapes: tuple[str, ...]
    id_regex: str | None
    # By path and blob. An earlier run may hand its own over.
    inventories: dict[tuple[str, str], "Inventory"] = field(default_factory=dict)
    reqif_names: dict[str, str] = field(default_factory=dict)
    # By path: the outline of each ReqIF file whose current version has been split.
    listings: dict[str, Listing] = field(default_factory=dict)
    _in_use: set[tuple[str, str]] = field(default_factory=set)
    _current: dict[tuple[str, str], dict[str, list[Excerpt]]] = field(default_factory=dict)

    def take_stock(self, blobs: dict[str, str]) -> "dict[str, Inventory | InputError]":
        """Of each path, given with its blob."""
        from converter.requirements.layout.definitions import inventory

        found: dict[str, Inventory | InputError] = {}
        self._in_use.update(blobs.items())
        unknown = [(path, blob) for path, blob in blobs.items() if (path, blob) not in self.inventories]
        for start in range(0, len(unknown), _BATCH):
            batch = unknown[start : start + _BATCH]
            contents = self.read(blob for path, blob in batch if not reqif.is_reqif(path))
            for path, blob in batch:
                try:
                    if reqif.is_reqif(path):
                        self._take_exchange(path, blob)
                        continue
                    page = _outline(contents[blob], path)
                    excerpts = self._split(page)
                except InputError as error:
                    found[path] = InputError(error.message, path=path, line=error.line)
                    continue
                self.inventories[path, blob] = inventory(page, excerpts)._replace(conflict=_conflict(page))
                self._current[path, blob] = _by_id(excerpts)
        return {path: found.get(path) or self.inventories[path, blob] for path, blob in blobs.items()}

    def inventories_in_use(self) -> dict[tuple[str, str], "Inventory"]:
        return {key: found for key, found in self.inventories.items() if key in self._in_use}

    def current(self, path: str, blob: str) -> dict[str, list[Excerpt]]:
        """By ID, for a file whose stock has been taken."""
        if (path, blob) not in self._current and reqif.is_reqif(path):
            self._take_exchange(path, blob)
        elif (path, blob) not in self._current:
            page = _outline(self.read([blob])[blob], path)
            self._current[path, blob] = _by_id(self._split(page))
        return self._current[path, blob]

    def earlier(self, path: str, blob: str) -> dict[str, list[Excerpt]] | None:
        """By `Excerpt.key`. None for a version that cannot be read."""
        if reqif.is_reqif(path):
            return self._earlier_exchange(path, blob)
        if (path, blob) in self._current and not self.inventories[path, blob].conflict:
            return self._current[path, blob]
        try:
            page = _outline(self.read([blob])[blob], path)
            return None if _conflict(page) else _by_id(self._split(page))
        except InputError:
            return None

    def _split(self, page: "Outline") -> list[Excerpt]:
        from converter.requirements.shapes.split import split

        return split(page, self.shapes, self.id_regex)

    def _take_exchange(self, path: str, blob: str) -> None:
        from converter.requirements.layout.definitions import Inventory

        excerpts, self.listings[path], notes, ids = self._exchange(path, blob)
        found = self._current[path, blob] = _by_id(excerpts)
        unnamed = [excerpt.body[:300] or excerpt.title for excerpt in excerpts if not excerpt.language]
        form, languages = frozenset({"reqif"}), frozenset(excerpt.language for excerpt in excerpts)
        self.inventories[path, blob] = Inventory(
            tuple(found),
            form,
            form,
            is_binding=True,
            is_headed=True,
            size=0,
            languages=languages,
            notes=notes,
            object_ids=tuple(ids.items()),
            sample="\n\n".join(unnamed[:: len(unnamed) // _SAMPLED + 1]),
        )

    def _earlier_exchange(self, path: str, blob: str) -> dict[str, list[Excerpt]] | None:
        try:
            found = self._current.get((path, blob)) or _by_id(self._exchange(path, blob).excerpts)
        except InputError:
            return None
        return {excerpt.key: [excerpt] for excerpts in found.values() for excerpt in excerpts}

    def _exchange(self, path: str, blob: str) -> "Exchange":
        from converter.requirements.shapes.reqif.excerpts import read_exchange

        if isinstance(content := self.read([blob], reqif.MAX_BYTES)[blob], InputError):
            raise InputError(content.message, path=path)
        return read_exchange(content, path, self.reqif_names)


def _by_id(excerpts: list[Excerpt]) -> dict[str, list[Excerpt]]:
    by_id: dict[str, list[Excerpt]] = {}
    for excerpt in excerpts:
        by_id.setdefault(excerpt.id, []).append(excerpt)
    return by_id
