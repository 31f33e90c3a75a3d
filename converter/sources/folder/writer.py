"""Changes to files."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import cast

from converter.model.documents import Edit, Handle
from converter.sources.base import Settle
from converter.sources.compression import open_unpacked, replacing_packed
from converter.system.files import LeftAlone


class _ChangedMeanwhile(Exception):
    pass


@dataclass(frozen=True)
class FolderWriter:
    folder: Path
    spellings: dict[Handle, str] = field(default_factory=dict)
    writes_at_once = True

    def swap(self, changes: Sequence[Edit], settle: Settle) -> dict[Handle, str]:
        refused = {}
        for change in changes:
            path = self.folder / os.fsdecode(cast(bytes, change.handle))
            content = _content(path)
            settled = change if content == change.old else settle(change, content)
            if settled and (reason := _replace(path, settled)):
                refused[change.handle] = reason
        return refused


def _content(path: Path) -> bytes | None:
    try:
        with open_unpacked(path) as file:
            return file.read()
    except FileNotFoundError:
        return None


def _replace(path: Path, change: Edit) -> str | None:
    # Files have no lock that other programs respect, so look once more at the last moment.
    def check() -> None:
        if _content(path) != change.old:
            raise _ChangedMeanwhile

    try:
        with replacing_packed(path, in_place=True, last_check=check) as file:
            file.write(cast(bytes, change.new))
    except LeftAlone as error:
        return error.reason
    except _ChangedMeanwhile:
        return "someone else is writing the file; run the command again"
    return None
