"""`export`: the published graph as one file."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import BinaryIO

from converter.graph.build import Build, open_build
from converter.graph.formats import RDF_ENDINGS
from converter.graph.lookups import has_any
from converter.jobs.export.rdf import write_rdf
from converter.jobs.export.reqif import write_reqif, write_reqifz
from converter.jobs.export.sheets import write_csv, write_xlsx
from converter.model.errors import UsageError
from converter.model.vocabulary import OSLC_RM
from converter.store.directory import DataDirectory, DataPath
from converter.system.files import replacing

_RDF = ("ttl", "nt", "jsonld", "json", "rdf", "xml")
_WRITERS: dict[str, Callable[[Build, BinaryIO], None]] = {
    **{f".{name}": partial(write_rdf, RDF_ENDINGS[name]) for name in _RDF},
    ".csv": write_csv,
    ".xlsx": write_xlsx,
    ".reqif": write_reqif,
    ".reqifz": write_reqifz,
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
    with open_build(directory) as build, replacing(target) as output:
        if path.suffix.lower()[1:] not in _RDF and not has_any(build, OSLC_RM.Requirement):
            raise UsageError(
                "this format holds requirements, and the graph has none. Export to .ttl instead."
            )
        write(build, output)
    return path
