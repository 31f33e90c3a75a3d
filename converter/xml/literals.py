"""Typed values, in the form that the store gives back, so that files and store agree."""

import re
from datetime import date
from functools import lru_cache

from pyoxigraph import Literal, NamedNode, Quad, Store

from converter.model.vocabulary import PREFIXES

_DECIMAL = r"[+-]?(?:\d+\.?\d*|\.\d+)"
_DAY = r"(?P<day>\d{4}-\d\d-\d\d)"
_TIME = r"(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?"
_ZONE = r"(?:Z|[+-](?:0\d|1[0-4]):[0-5]\d)?"
_FORMS = {
    "boolean": "true|false|0|1",
    "integer int long short byte": r"[+-]?\d+",
    "nonNegativeInteger unsignedInt unsignedLong unsignedShort unsignedByte": r"\+?\d+",
    "positiveInteger": r"\+?0*[1-9]\d*",
    "decimal": _DECIMAL,
    "double float": rf"{_DECIMAL}(?:[eE][+-]?\d+)?|[+-]?INF|NaN",
    "date": _DAY + _ZONE,
    "time": _TIME + _ZONE,
    "dateTime": f"{_DAY}T{_TIME}{_ZONE}",
    "gYear": rf"\d{{4}}{_ZONE}",
}
_FORM_OF = {
    PREFIXES["xsd"] + name: re.compile(form, re.ASCII)
    for names, form in _FORMS.items()
    for name in names.split()
}
_UNCHECKED = (
    "string normalizedString token language Name NCName NMTOKEN anyURI base64Binary hexBinary duration "
    "dayTimeDuration yearMonthDuration dateTimeStamp gYearMonth gMonth gMonthDay gDay negativeInteger "
    "nonPositiveInteger"
)
XSD_TYPES = f"{' '.join(_FORMS)} {_UNCHECKED}".split()


@lru_cache(maxsize=4096)
def typed_literal(text: str, datatype: str) -> Literal | None:
    """None if the text is no value of that type."""
    name = datatype.removeprefix(PREFIXES["xsd"])
    # As .NET and Python write booleans, and as SQL writes times.
    text = text.lower() if name == "boolean" else text.replace(" ", "T", 1) if name == "dateTime" else text
    if form := _FORM_OF.get(datatype):
        found = form.fullmatch(text)
        if not found or not _is_day(found.groupdict().get("day")):
            return None
    kind, store = NamedNode(datatype), Store()
    store.add(Quad(kind, kind, Literal(text, datatype=kind)))
    stored = next(iter(store)).object
    return stored if isinstance(stored, Literal) else None


def _is_day(text: str | None) -> bool:
    try:
        return text is None or bool(date.fromisoformat(text))
    except ValueError:
        return False
