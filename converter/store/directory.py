"""Where things lie in the data directory, and its format version."""

import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from converter.model.errors import UsageError, refuse_newer
from converter.system.files import write_whole
from converter.system.permissions import inherit

ABOUT_FILE = "reqs2ttl.json"
FINDINGS_FILE = "findings.json"

FORMAT_VERSION = 1

DataPath = str | os.PathLike[str] | None


@dataclass(frozen=True)
class DataDirectory:
    root: Path

    @classmethod
    def at(cls, data: DataPath) -> "DataDirectory":
        """Creates nothing, and refuses a directory that a newer release wrote."""
        directory = cls(Path(data or os.environ.get("REQS2TTL_DATA") or "reqs2ttl-data").absolute())
        try:
            version = directory.format_file.read_bytes().strip()
        except (FileNotFoundError, IsADirectoryError):
            return directory
        except NotADirectoryError:
            file = directory.private if directory.root.is_dir() else directory.root
            raise UsageError(f"{file} is a file: move it away, or name another --data") from None
        if version.isdigit():
            refuse_newer(directory.root, int(version), FORMAT_VERSION)
        return directory

    @property
    def ttl(self) -> Path:
        return self.root / "ttl"

    @cached_property
    def store(self) -> Path:
        """A symbolic link to the newest generation."""
        return self.root / "store"

    @property
    def private(self) -> Path:
        return self.root / "private"

    @property
    def format_file(self) -> Path:
        return self.private / "format"

    @property
    def generations(self) -> Path:
        return self.private / "generations"

    @property
    def caches(self) -> Path:
        return self.private / "sources"

    @property
    def checked(self) -> Path:
        """What `check` keeps for its next run."""
        return self.private / "checked"

    def cache(self, source: str) -> Path:
        """What one source keeps between runs, such as its clone. All of it can be fetched again."""
        from hashlib import blake2b

        return self.caches / blake2b(source.encode(errors="replace"), digest_size=8).hexdigest()

    def replace_file(self, path: Path, content: bytes) -> None:
        draft = path.with_name(f"{path.name}.new")
        draft.unlink(missing_ok=True)  # it may be another user's
        write_whole(str(path), content, str(draft), inherit)


def own_folders(parent: Path) -> list[Path]:
    """The generations or caches in `parent`, without what someone else has put there."""
    return [folder for folder in parent.glob("*") if re.fullmatch(r"[0-9a-f]{16}(\.tmp)?", folder.name)]


def current_generation(directory: DataDirectory) -> str | None:
    """The newest generation's name, which is never used again. Cheap enough to ask on every request."""
    try:
        return os.path.basename(os.readlink(directory.store))
    except OSError:
        return None
