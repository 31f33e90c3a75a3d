"""What a check keeps in the data directory for the next one. Any of it may be lost."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from converter.graph.build import Build
from converter.graph.changed_nodes import earlier_digests
from converter.model.errors import EnvironmentFailure
from converter.system.files import replacing
from converter.system.permissions import inherit

# Several, since a gate may refuse a build, and checks with other shapes may come in between.
_FILES_KEPT = 8


class Kept(NamedTuple):
    digest: str  # of the build that was checked
    results: Any


def load_kept(build: Build, key: str) -> Kept | None:
    """What was kept under `key` for this build, else for the latest one that it can be compared with."""
    for digest in earlier_digests(build):
        file = _file(build, key, digest)
        with suppress(OSError, ValueError):
            kept = Kept(digest, json.loads(file.read_bytes()))
            with suppress(OSError):
                file.touch()  # the files that were used last are the ones that stay
            return kept
    return None


def keep(build: Build, key: str, results: object) -> None:
    """Whoever may only read the data directory gets the same findings, and keeps nothing."""
    folder = build.directory.checked
    with suppress(OSError, EnvironmentFailure):
        with replacing(_file(build, key, build.digest), durable=False) as draft:
            draft.write(json.dumps(results).encode())
        inherit(folder)
        for old in sorted(folder.glob("*.json"), key=lambda file: file.stat().st_mtime_ns)[:-_FILES_KEPT]:
            old.unlink()


def _file(build: Build, key: str, digest: str) -> Path:
    return build.directory.checked / f"{key}-{digest}.json"
