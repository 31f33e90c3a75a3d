"""Which kind of file holds a source's records."""

import re
from dataclasses import replace
from pathlib import Path

from converter.model.documents import SourceOptions
from converter.model.errors import UsageError
from converter.sources.compression import format_suffix, open_unpacked
from converter.sources.dataset.file import DATASET_SUFFIXES, encoding_of, open_dataset
from converter.sources.keys import key_names
from converter.sources.records.base import RecordFile
from converter.sources.records.json_file import JsonFile

_BLANKS = b" \t\r\n\0\xef\xbb\xbf\xfe\xff"  # with byte order marks, and the zeros of UTF-16
_EXPORT_SUFFIXES = (".xml", ".wxr", ".rss", ".atom")
_ROOT = re.compile(rb"(?:[^<]++|<!--.*?-->|<[?!])*+<(?:[\w.-]+:)?([\w.-]+)", re.DOTALL)
_HTML_ROOT = re.compile(rb"(?i)html|head|body|main|article|section|nav|div|span|p|a|h[1-6]|[uod]l|table|svg")


def file_start(path: Path) -> bytes:
    """Enough to tell the format by, as ASCII."""
    with open_unpacked(path) as file:
        return file.read(1 << 16).lstrip(_BLANKS).replace(b"\0", b"")


def is_json(path: Path) -> bool:
    return format_suffix(path) == ".json" or bool(re.match(rb"\[\s*\{|\{\s*\"", file_start(path)))


def refuse_export(path: Path) -> None:
    """Read as HTML, an XML export would hide the links in its escaped text, and seem to have none."""
    start = file_start(path) if path.is_file() else b""
    if not (start.startswith(b"<?xml") or format_suffix(path) in _EXPORT_SUFFIXES):
        return
    root = _ROOT.match(start)
    if root and not _HTML_ROOT.fullmatch(root[1]):
        from converter.sources.records.suggestions import suggested_options

        raise UsageError(f"{path} is XML, not a web page: it needs --records. {suggested_options(path)}")


def missing_column(path: Path) -> UsageError:
    from converter.sources.records.suggestions import suggested_json_options

    advice = format_suffix(path) == ".json" and suggested_json_options(JsonFile(path, encoding_of(path), ""))
    message = f"name the column of {path} that holds the documents, with --column"
    return UsageError(f"{message}. {advice}" if advice else message)


def source_dataset(source: SourceOptions) -> RecordFile:
    path = Path(source.source)
    if format_suffix(path) in (*DATASET_SUFFIXES, ".txt") and not source.records:
        return open_dataset(path, source.column or "")
    if is_json(path):
        return JsonFile(path, encoding_of(path), source.records or "")
    from converter.sources.records.xml_file import XmlFile, xml_encoding  # lxml is slow to import

    file = XmlFile(path, xml_encoding(path), source.records or "")
    named = [source.column or ".", *key_names(source.key or "", ())]
    return replace(file, named=tuple(map(file.column, named)))
