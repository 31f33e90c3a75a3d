"""The elements at a path in an XML file, as records. Each is parsed by itself, so a bad one fails alone."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import cast

from converter.model.errors import InputError, UsageError
from converter.sources.cells import find_column, match_column
from converter.sources.compression import open_text, open_unpacked
from converter.sources.records.base import MAX_NESTING, RECORDS_FOR_COLUMNS, Record, Window
from converter.sources.records.suggestions import suggested_options
from converter.sources.records.xml_values import WHOLE_RECORD, Surroundings, XmlFields, check_column
from converter.xml.prolog import encoding_of
from converter.xml.xpath import Selector, selector

MAX_INHERITED = 100_000  # characters of DOCTYPE and namespaces, which each record is parsed with

QUOTED = r"""(?:"[^"]*+"|'[^']*+')"""
REST_OF_TAG = rf"""[^>"']*+(?:{QUOTED}[^>"']*+)*+>"""
# These three lack their `<`.
CDATA = r"!\[CDATA\[[^\]]*+(?:\](?!\]>)[^\]]*+)*+\]\]>"
REMARK = r"!--[^-]*+(?:-(?!->)[^-]*+)*+-->|\?.*?\?>"
DOCTYPE = rf"""!DOCTYPE(?:[^>\["']++|{QUOTED}|\[(?:<(?:{REMARK})|{QUOTED}|[^\]"'])*+\])*+>"""
_MARKUP = re.compile(
    rf"[^<]*+<(?:(?P<start>[^\s/>!?]++){REST_OF_TAG}|/(?P<end>[^\s>]++)\s*+>|{CDATA}|{REMARK}|{DOCTYPE})",
    re.DOTALL,
)
_DECLARATION = re.compile(rf"\s(xmlns(?::[^\s=]+)?)\s*=\s*({QUOTED})")
_BEARS_ON_RECORDS = re.compile(r"""<\?xml\s+version\s*=\s*["']1\.1|<!DOCTYPE""")
_VERSION_1_1 = '<?xml version="1.1"?>'
_PLACE_IN_RECORD = re.compile(r" at column \d+| line \d+")  # the parser does not count from the file's start
_STEP = r"(?:\*|[^\W\d][\w.:-]*)"
_PATH = re.compile(rf"(?P<steps>/?/?{_STEP}(?://?{_STEP})*)(?P<condition>\[.*\])?", re.DOTALL)
_BY_POSITION = re.compile(r"\[\s*\d+\s*\]|\b(?:position|last)\s*\(")

# A record's line, its text in the file, the same as a document, and what it stands in.
Unparsed = tuple[int, str, str, Surroundings]


@dataclass(frozen=True)
class XmlFile:
    path: Path
    encoding: str
    records_path: str
    named: tuple[str, ...] = ()  # columns that each record lists, and gives as XML if they hold elements

    @cached_property
    def columns(self) -> Sequence[str]:
        return _names(islice(self.records(), RECORDS_FOR_COLUMNS))

    def all_columns(self) -> Sequence[str]:
        return _names(self.records())

    def column(self, name: str) -> str:
        """Any record may be the first to have it. Another letter case is looked for in the first ones."""
        name = name.strip()
        check_column(name)
        if name == WHOLE_RECORD:
            return name
        known: dict[str, None] = {}
        for number, record in enumerate(replace(self, named=()).records()):
            if record.fields is not None:
                if record.fields.get(name) is not None:
                    return name
                if number < RECORDS_FOR_COLUMNS:
                    known |= dict.fromkeys(record.fields)
                elif match_column(name, known):
                    break
        return find_column(name, known, f"{self.records_path} in {self.path}") if known else name

    def records(self) -> Iterator[Record]:
        return (part if isinstance(part, Record) else self.parsed(*part) for part in self.parts())

    @cached_property
    def condition(self) -> Selector | None:
        return _parse_path(self.records_path)[1]

    def path_in_record(self, path: str) -> str | None:
        """An element's path from its record on. None if it lies in no record."""
        is_record, steps = _parse_path(self.records_path)[0], path.split("/")
        depth = next((n for n in range(2, len(steps) + 1) if is_record("/".join(steps[:n]))), None)
        return None if depth is None else "/".join(steps[depth:])

    def parsed(self, line: int, text: str, document: str, around: Surroundings) -> Record:
        try:
            fields = XmlFields(document, around)
            return Record(
                line, text, fields if not self.condition or self.condition.select(fields.root) else None
            )
        except InputError as error:
            if not around.prolog.startswith("<?xml"):
                # Exports hold the control characters that people pasted, which only XML 1.1 has.
                around = replace(around, prolog=_VERSION_1_1 + around.prolog)
                return self.parsed(line, text, _VERSION_1_1 + document, around)
            inside = (error.line or 1) - 1 - around.prolog.count("\n")
            return Record(line + max(inside, 0), text, None, _PLACE_IN_RECORD.sub("", error.message))
        except UnicodeEncodeError:
            return Record(line, text, None, f"the record has bytes that are not {around.encoding}")

    def parts(self) -> Iterator[Record | Unparsed]:
        """The records before they are parsed, and the text between them."""
        with open_text(self.path, self.encoding, "surrogateescape") as file:
            reader = _Reader(self, Window(file, self.path))
            yield from reader.parts()
        if not reader.has_records:
            raise UsageError(
                f"{self.path} has nothing at {self.records_path}. {suggested_options(self.path)}"
            )

    def changed(self, record: Record, column: str, content: object) -> str:
        return cast(XmlFields, record.fields).changed(record.text, column, content)

    def widened(self, record: Record, columns: Sequence[str]) -> str:
        return record.text

    def escaped_span(self, record: Record, column: str) -> tuple[int, int] | None:
        return cast(XmlFields, record.fields).span(column, len(record.text))


def xml_encoding(path: Path) -> str:
    with open_unpacked(path) as file:
        name = encoding_of(file.read(1024))
    try:
        "".encode(name)
    except LookupError:
        raise InputError(f"the encoding {name} is not known: save it as UTF-8", path=str(path)) from None
    return name


def _names(records: Iterable[Record]) -> list[str]:
    return list(dict.fromkeys(name for record in records for name in record.fields or ()))


def _parse_path(path: str) -> tuple[Callable[[str], object], Selector | None]:
    """A test of an element's path, and the condition that its record must meet."""
    found = _PATH.fullmatch(path.strip())
    if not found or _BY_POSITION.search(path) or "::" in found["steps"]:
        raise UsageError(
            f"--records takes a path such as //item or /rss/channel/item, not {path!r}. "
            "Its last step may have a condition on the record's content: //item[status='publish']"
        )
    steps = found["steps"] if found["steps"].startswith("/") else f"//{found['steps']}"
    pattern = re.escape(steps).replace(r"\*", "[^/]+").replace("//", "(?:/[^/]+)*/")
    if found["condition"]:
        check_column(f"self::*{found['condition']}")
    condition = selector(f"self::*{found['condition']}", {}) if found["condition"] else None
    return lru_cache(maxsize=1024)(re.compile(pattern).fullmatch), condition


@lru_cache(maxsize=1024)
def _next_tag_named(name: str) -> re.Pattern[str]:
    own = rf"{re.escape(name)}(?=[\s/>])"
    other = rf"<(?:(?![!?]|/?{own})|{CDATA}|{REMARK})[^<]*+"
    return re.compile(rf"[^<]*+(?:{other})*+<(/?){own}{REST_OF_TAG}", re.DOTALL)


class _Reader:
    """Follows the tags around the records, and of those inside a record only the ones that may end it."""

    def __init__(self, file: XmlFile, window: Window) -> None:
        self._window = window
        self._is_record = _parse_path(file.records_path)[0]
        # The path of each open element, and what the elements inside it inherit.
        self._open = [("", Surroundings("", {}, file.encoding, file.named))]
        self.has_records = False

    def parts(self) -> Iterator[Record | Unparsed]:
        window, has_more = self._window, True
        while True:
            if markup := _MARKUP.match(window.text, window.position):
                name = markup["start"]
                if not (name and self._is_record(path := f"{self._open[-1][0]}/{name}")):
                    self._follow(markup)
                    continue
                end, is_nested = self._end_of(markup)
                if end:
                    record = self._record(markup, end)
                    yield record
                    if is_nested and self._is_record(f"{path}/{name}"):
                        yield from self._nested_fault(record[0], path, name)
                    continue
            if not has_more:
                break
            passed, has_more = window.move_on()
            yield passed
        if (start := window.text.find("<", window.position)) >= 0:
            raise window.error("malformed XML: what starts here never ends. Is the file cut short?", start)
        if path := self._open[-1][0]:
            raise window.error(f"malformed XML: {path} never ends. Is the file cut short?")
        window.position = len(window.text)
        yield Record(window.line_at(window.position), window.take(), None)

    def _follow(self, markup: re.Match[str]) -> None:
        path, around = self._open[-1]
        self._window.position = markup.end()
        text = markup[0][markup[0].index("<") :]
        if markup["end"]:
            if path.rpartition("/")[2] != markup["end"]:
                raise self._window.error(f"malformed XML: {text} does not end {path or 'any element'}")
            self._open.pop()
        elif markup["start"] and not text.endswith("/>"):
            if len(self._open) > MAX_NESTING:
                raise self._window.error(f"the file is nested more than {MAX_NESTING} levels deep")
            if own := {name: f" {name}={uri}" for name, uri in _DECLARATION.findall(text)}:
                around = replace(around, declarations={**around.declarations, **own})
            self._open.append((f"{path}/{markup['start']}", around))
        elif not path and _BEARS_ON_RECORDS.match(text):
            self._open[-1] = path, replace(around, prolog=around.prolog + text)

    def _end_of(self, tag: re.Match[str]) -> tuple[int | None, bool]:
        """None if it lies beyond the window. Also whether the element holds others of its name."""
        text, position = tag.string, tag.end()
        depth, is_nested = int(text[position - 2] != "/"), False
        while depth:
            if not (found := _next_tag_named(tag["start"]).match(text, position)):
                return None, False
            position = found.end()
            is_nested |= not found[1]
            depth += -1 if found[1] else text[position - 2] != "/"
            if depth > MAX_NESTING:
                message = f"malformed XML: more than {MAX_NESTING} <{tag['start']}> lie in one another"
                raise self._window.error(f"{message}. Do they lack their end tags?", tag.start("start"))
        return position, is_nested

    def _record(self, tag: re.Match[str], end: int) -> Unparsed:
        window, around = self._window, self._open[-1][1]
        start = tag.start("start") - 1
        document = around.alone(tag.string[start:end], tag.end("start") - start, tag.end() - start)
        if len(document) - (end - start) > MAX_INHERITED:
            raise window.error(
                f"the DOCTYPE and namespaces above this record are longer than {MAX_INHERITED:,} characters",
                start,
            )
        line, window.position = window.line_at(start), end
        self.has_records = True
        return line, window.take(), document, around

    def _nested_fault(self, line: int, path: str, name: str) -> Iterator[Record]:
        if WHOLE_RECORD not in self._open[-1][1].named:
            message = f"the <{name}> inside this one is not read. Take each level by its path: {path}/{name}"
            yield Record(line, "", None, message)
