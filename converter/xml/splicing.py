"""New values written into a document's own text, so that no other byte changes."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from io import StringIO
from itertools import groupby, islice
from typing import TypeVar

from converter.model.errors import InputError
from converter.xml.parsing import WHITE_SPACE
from converter.xml.prolog import encoding_of
from converter.xml.spans import CDATA, Span, attribute_span, start_tags, tag_name, text_spans

Item = TypeVar("Item")

# An element's number in document order; the position of its attribute, or else one text node's run as in
# Span, or else neither for all its own text; and the new value. Plain tuples are quick to make, and small.
Change = tuple[int, int | None, int | None, str]
_Edit = tuple[int, int, str]

_SPACE = r"[ \t\r\n]|&#(?:0*(?:9|10|13|32)|x0*(?:[9aAdD]|20));"
_WORDS = re.compile(rf"(?:{_SPACE})*+((?:(?:{_SPACE})*+[^ \t\r\n])*+)")
_WORDS_IN_CDATA = re.compile(r"[ \t\r\n]*+((?:[ \t\r\n]*+[^ \t\r\n])*+)")
# XML 1.1 allows these only as references, or reads them as line ends.
_AS_REFERENCES = {
    chr(code): f"&#{code};" for code in (*range(1, 32), *range(0x7F, 0xA0), 0x2028) if chr(code) not in "\t\n"
}
_IN_TEXT = _AS_REFERENCES | {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
_IN_ATTRIBUTE = _IN_TEXT | {"\n": "&#10;", "\t": "&#9;"}
_ESCAPES = {
    "<": str.maketrans(_IN_TEXT),
    '"': str.maketrans(_IN_ATTRIBUTE | {'"': "&quot;"}),
    "'": str.maketrans(_IN_ATTRIBUTE | {"'": "&apos;"}),
}


def spliced(content: bytes | str, changes: list[Change]) -> bytes | str:
    """The changes are in the order of their elements."""
    if isinstance(content, str):
        return _spliced_text(content, "utf-8", changes)
    encoding = encoding_of(content)
    return _spliced_text(decoded_exactly(content, encoding), encoding, changes).encode(encoding)


def with_items(changes: Iterable[Change], items: Iterator[Item]) -> Iterator[tuple[Change, Item | None]]:
    """Each change with the one of `items` that has its number, of which no other is held in memory."""
    reached, item = -1, None
    for change in changes:
        if change[0] > reached:
            item, reached = next(islice(items, change[0] - reached - 1, None), None), change[0]
        yield change, item


def decoded_exactly(content: bytes, encoding: str) -> str:
    try:
        text = content.decode(encoding)
        if text.encode(encoding) == content and text.lstrip("\ufeff" + WHITE_SPACE).startswith("<"):
            return text
    except (LookupError, UnicodeError):
        pass
    raise InputError("the document's encoding cannot be written back byte for byte; save it as UTF-8")


def _spliced_text(text: str, encoding: str, changes: list[Change]) -> str:
    edits: list[_Edit] = []
    spans_of = lru_cache(maxsize=1)(_spans_by_run)  # an element's changes follow each other
    for (_, attribute, run, new), tag in with_items(changes, start_tags(text)):
        assert tag, "the tree has just the elements that the text spells out"
        if attribute is not None:
            edits += _edits(text, [attribute_span(tag, attribute)], new, encoding)
        elif tag[0].endswith("/>"):
            edits.append(
                (tag.end() - len("/>"), tag.end(), f">{_escaped(new, '<', encoding)}</{tag_name(tag)}>")
            )
        else:
            spans = list(text_spans(tag)) if run is None else spans_of(tag)[run]
            edits += _edits(text, spans, new, encoding)
    edits.sort()
    result, position, previous = StringIO(newline=""), 0, None
    for edit in edits:
        if edit != previous:  # an XPath may select an element and its text node too
            result.write(text[position : edit[0]] + edit[2])
            position, previous = edit[1], edit
    result.write(text[position:])
    return result.getvalue()


def _spans_by_run(tag: re.Match[str]) -> dict[int, list[Span]]:
    return {run: list(spans) for run, spans in groupby(text_spans(tag), lambda span: span.run)}


def _edits(text: str, spans: list[Span], new: str, encoding: str) -> Iterator[_Edit]:
    """Comments or CDATA may split a value: its first part takes the new one, and the others are emptied."""
    words = []
    for span in spans:
        found = (_WORDS_IN_CDATA if span.closer == CDATA else _WORDS).match(text, span.start, span.end)
        if found and found[1]:
            words.append(found.span(1))
    if not words:  # the old value is empty
        span = next((span for span in spans if span.closer == CDATA), spans[0])
        yield span.start, span.start, _escaped(new, span.closer, encoding)
        return
    first, last = words[0][0], words[-1][1]
    for span in spans:
        start, end = max(span.start, first), min(span.end, last)
        if start < end:
            yield start, end, _escaped(new, span.closer, encoding) if start == first else ""


@lru_cache(maxsize=4096)
def _escaped(value: str, closer: str, encoding: str) -> str:
    if closer != CDATA:
        return _encodable(value.translate(_ESCAPES[closer]), encoding)
    # CDATA has no escapes: leave it for each character that needs one.
    references = ((plain, _AS_REFERENCES.get(plain) or _encodable(plain, encoding)) for plain in value)
    parts = (plain if plain == written else f"]]\0{written}<![CDATA[" for plain, written in references)
    return "".join(parts).replace(CDATA, "]]]]><![CDATA[>").replace("\0", ">")


def _encodable(text: str, encoding: str) -> str:
    return text.encode(encoding, "xmlcharrefreplace").decode(encoding)
