"""--where on a dataset. SQLite judges each row alone, so the file is still streamed."""

import re
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from decimal import Decimal
from functools import partial

from converter.model.errors import UsageError
from converter.sources.cells import plain
from converter.sources.dataset.file import Dataset
from converter.sources.records.base import Record, RecordFile

Keyed = Iterator[tuple[str, str, Record]]  # with their keys and handles

_NUMBER = re.compile(r"\s*[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?\s*")
_STRING = re.compile(r"'((?:[^']|'')*)'")
_NAME_IN_QUOTES = re.compile(r'"([^"]+)"')
_NULL = r"\b(?:null|isnull|notnull|ifnull|coalesce)\b"


def matching(records: Keyed, dataset: RecordFile, where: str) -> Keyed:
    """Leaves out the rows that do not meet the condition. One too faulty to judge stays, to be reported."""
    known = dataset.all_columns()
    named = _named_columns(dataset, known, where)
    is_csv = isinstance(dataset, Dataset) and dataset.delimiter
    empty = {column: None if is_csv and _has_nulls(name, where) else "" for name, column in named.items()}
    columns = ["_place INTEGER PRIMARY KEY", *(f"{_quoted(name)} TEXT COLLATE numbers" for name in named)]
    replace = f"REPLACE INTO row VALUES (1{', ?' * len(named)})"
    select = f"SELECT 1 FROM row WHERE ({_ordering_only_numbers(where, named).rstrip().rstrip(';')}\n)"
    with closing(sqlite3.connect(":memory:", check_same_thread=False)) as database:
        database.create_collation("numbers", partial(_compare, frozenset(_STRING.findall(where))))
        database.create_function("leading_number", 1, _leading_number)
        try:
            database.execute(f"CREATE TABLE row ({', '.join(columns)})")
            database.execute(select)  # a fault shows even if there is no row
            for key, handle, record in records:
                if record.fields is not None:
                    database.execute(
                        replace, [_value(record.fields.get(name), empty[name]) for name in named.values()]
                    )
                if record.fields is None or database.execute(select).fetchone():
                    yield key, handle, record
        except sqlite3.Error as error:
            raise UsageError(f"--where fails: {error}. The columns are: {', '.join(known)[:500]}") from None


def _named_columns(dataset: RecordFile, known: Sequence[str], where: str) -> dict[str, str]:
    """The file's spelling for each name in the condition. One in quotes may be a path into a record."""
    named = {name: name for name in known if name.lower() in where.lower()}
    for name in _NAME_IN_QUOTES.findall(_STRING.sub("", where)):
        if name.lower() not in map(str.lower, named):
            with suppress(UsageError):  # SQLite then takes it for a string
                named[name] = dataset.column(name)
    return named


def _has_nulls(name: str, where: str) -> bool:
    """CSV spells NULL and '' alike. It means NULL if the condition asks for that, or for a number."""
    beside_number = rf"""{re.escape(name)}["`\]]?\s*(?:[<>!=]+|(?:not\s+)?between)\s*[-+.\d]"""
    return bool(re.search(f"{_NULL}|{beside_number}", _STRING.sub("''", where), re.IGNORECASE))


def _ordering_only_numbers(where: str, names: Iterable[str]) -> str:
    """To SQLite, any word is greater than any number. But n/a is neither more nor less than 3."""
    spellings = (
        re.escape(form) for name in names for form in (_quoted(name), f"`{name}`", f"[{name}]", name)
    )
    column = rf"(?<![\w.])(?:{'|'.join(spellings) or '(?!)'})(?![\w(])"
    comparison = (
        rf"{_STRING.pattern}|(?P<left>{column})(?=\s*(?:[<>]=?|(?:not\s+)?between)\s*[-+.\d])"
        rf"|(?P<number>(?<![\w.])[\d.]+\s*[<>]=?\s*)(?P<right>{column})"
    )

    def as_number(found: re.Match[str]) -> str:
        name = found["left"] or found["right"]
        return f"{found['number'] or ''}leading_number({name})" if name else found[0]

    return re.sub(comparison, as_number, where, flags=re.IGNORECASE)


def _leading_number(value: str | None) -> int | float | None:
    found = _NUMBER.match(value or "")
    if found is None:
        return None
    number = Decimal(found[0])
    return int(number) if abs(number) < 2**63 and number == int(number) else float(number)


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _value(cell: object, empty: str | None) -> str | bool | None:
    return cell if cell is None or isinstance(cell, bool) else plain(cell) or empty


def _compare(strings: frozenset[str], left: str, right: str) -> int:
    """9 < 10 and 10.50 = 10.5, but what the condition has in quotes equals only itself: '007' is not 7."""
    if _NUMBER.fullmatch(left) and _NUMBER.fullmatch(right):
        order = int(Decimal(left).compare(Decimal(right)))
        if order or strings.isdisjoint((left, right)):
            return order
    return (left > right) - (left < right)
