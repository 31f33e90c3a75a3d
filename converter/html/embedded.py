"""The HTML inside text, Markdown, CSV, JSON and XML files."""

import json
import re
from collections.abc import Callable, Iterator
from io import StringIO
from pathlib import PurePosixPath

from converter.html.fragment import has_tags, is_page
from converter.model.documents import Document
from converter.model.errors import InputError
from converter.model.separators import likeliest_separators, split_rows
from converter.model.text import decode

_AFTER_PATH = re.compile(r"^[^/]*//[^/?#]*|[?#].*")
_PAGE_START = re.compile(rb"\s*<(?:!doctype html|html)", re.IGNORECASE)


def ending_of(name: str) -> str:
    """Of a file's name, or of the path in a URL."""
    path = _AFTER_PATH.sub("", name) if name.lower().startswith(("http://", "https://")) else name
    return PurePosixPath(path).suffix.lower()


def embedded_html(file: Document, ending: str) -> list[Document]:
    """Each piece of HTML in a file, by the file's ending; of any other file or a web page, all of it."""
    reader = _READERS.get(ending)
    if reader is None or not isinstance(file.content, bytes) or _PAGE_START.match(file.content):
        return [file]
    return [file._replace(content=piece) for piece in reader(file.content)]


def _in_prose(data: bytes) -> Iterator[str]:
    from markdown_it import MarkdownIt

    text = decode(data).text
    # Indented lines are far more often HTML source than a code block.
    html = MarkdownIt().enable(["table", "strikethrough"]).disable("code").render(text)
    yield text if is_page(html) else html


def _in_csv(data: bytes) -> Iterator[str]:
    lines = StringIO(decode(data).text, newline="").readlines()
    for row in split_rows(lines, next(iter(likeliest_separators(lines[:200])), ",")):
        yield from filter(has_tags, row)


def _in_json(data: bytes) -> Iterator[str]:
    text, position = decode(data).text.strip(), 0
    read = json.JSONDecoder().raw_decode
    pending: list[object] = []
    try:
        while position < len(text):  # JSON Lines is one value after another
            value, position = read(text, position)
            pending.append(value)
            while text[position : position + 1].isspace():
                position += 1
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON: {error.msg}", line=error.lineno) from None
    except (RecursionError, ValueError):
        raise InputError("the JSON is nested too deeply, or has too long a number") from None
    pending.reverse()
    while pending:
        value = pending.pop()
        if isinstance(value, dict | list):
            pending += reversed(value.values() if isinstance(value, dict) else value)
        elif isinstance(value, str) and has_tags(value):
            yield value


def _in_xml(data: bytes) -> Iterator[str]:
    """HTML that is escaped or in CDATA, as in a feed; failing that, the elements are the HTML."""
    from lxml import etree

    try:
        root = etree.fromstring(data.lstrip(), etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise InputError(f"not well-formed XML: {error.msg}", line=error.lineno) from None
    pages = list(root.iter("{*}html"))
    pieces = [] if pages else [text for text in map(str, root.itertext()) if has_tags(text)]
    yield from pieces or (etree.tostring(part, encoding="unicode", method="html") for part in pages or [root])


_READERS: dict[str, Callable[[bytes], Iterator[str]]] = {
    ".txt": _in_prose,
    ".md": _in_prose,
    ".csv": _in_csv,
    ".tsv": _in_csv,
    ".json": _in_json,
    ".jsonl": _in_json,
    ".xml": _in_xml,
}
EMBEDDING_SUFFIXES = tuple(_READERS)
