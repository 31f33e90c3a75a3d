"""`export`: the published graph as one file."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import BinaryIO

from pyoxigraph import RdfFormat, Store

from converter.graph.build import open_build
from converter.jobs.export.rdf import write_rdf, write_rdf_xml
from converter.jobs.export.reqif import write_reqif
from converter.jobs.export.sheets import write_csv, write_xlsx
from converter.model.errors import UsageError
from converter.store.directory import DataDirectory, DataPath
from converter.system.files import replacing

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
    with open_build(directory) as snapshot, replacing(target) as output:
        write(snapshot.store, output)
    return path
