"""`export`: the published graph as one file."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO

from pyoxigraph import RdfFormat, Store

from converter.jobs.export.rdf import write_rdf, write_rdf_xml
from converter.jobs.export.reqif import write_reqif
from converter.jobs.export.sheets import write_csv, write_xlsx
from converter.model.errors import EnvironmentFailure, UsageError
from converter.store.directory import DataDirectory, DataPath
from converter.store.snapshot import open_snapshot

_WRITERS: dict[str, Callable[[Store, BinaryIO], None]] = {
    ".ttl": partial(write_rdf, RdfFormat.TURTLE),
    ".nt": partial(write_rdf, RdfFormat.N_TRIPLES),
    ".jsonld": partial(write_rdf, RdfFormat.JSON_LD),
    ".json": partial(write_rdf, RdfFormat.JSON_LD),
    ".rdf": write_rdf_xml,
    ".xml": write_rdf_xml,
    ".csv": write_csv,
    ".xlsx": write_xlsx,
    ".reqif": write_reqif,
}


def export(file: str | os.PathLike[str], *, data: DataPath = None) -> Path:
    """Writes the newest build in the format of the file's ending, and returns the file."""
    path = Path(file)
    write = _WRITERS.get(path.suffix.lower())
    if write is None:
        raise UsageError(f"the ending of {path} names no format. Use one of {', '.join(_WRITERS)}.")
    directory = DataDirectory.at(data)
    target = path.resolve()
    if target.exists() and not target.is_file():
        raise UsageError(f"{path} is there already, and is not a regular file")
    if any(target.is_relative_to(folder.resolve()) for folder in (directory.ttl, directory.private)):
        raise UsageError(f"{path} lies among the build's own files. Export to another folder.")
    with open_snapshot(directory) as snapshot, _replacing(target) as output:
        write(snapshot.store, output)
    return path


@contextmanager
def _replacing(target: Path) -> Iterator[BinaryIO]:
    """Readers see the old file or the whole new one."""
    draft = target.with_name(f".reqs2ttl-export-{os.urandom(6).hex()}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as output:
                if target.exists():
                    shutil.copymode(target, draft)
                yield output
                output.flush()
                os.fsync(output.fileno())
            os.replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise EnvironmentFailure(f"cannot write {target}: {error.strerror or error}") from None
