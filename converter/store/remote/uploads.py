"""The record of which build each remote graph holds."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

from converter.model.errors import refuse_newer
from converter.store.directory import DataDirectory
from converter.system.locks import locked
from converter.system.permissions import inherit

FORMAT_VERSION = 1

_FILE = "published.json"


@contextmanager
def publishing_lock(directory: DataDirectory) -> Iterator[None]:
    """Of two uploads at once, the older build's might arrive last."""
    with locked(directory.private / "publish.lock", f"another run is publishing {directory.root}"):
        inherit(directory.private / "publish.lock")
        yield


def load_uploads(directory: DataDirectory) -> dict[str, str]:
    """The digest of a build for each destination. A damaged record only costs another upload."""
    path = directory.private / _FILE
    try:
        record = json.loads(path.read_bytes())
        refuse_newer(path, record["format"], FORMAT_VERSION)
        return dict(record["digests"])
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        return {}


def save_uploads(directory: DataDirectory, digests: dict[str, str]) -> None:
    record = {"format": FORMAT_VERSION, "digests": digests}
    directory.replace_file(directory.private / _FILE, json.dumps(record, indent=1).encode())
