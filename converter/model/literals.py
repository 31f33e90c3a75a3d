"""Typed values, in the form that the store gives back, so that files and store agree."""

import re
from datetime import date
from decimal import Decimal
from functools import lru_cache
from math import inf

from pyoxigraph import Literal, NamedNode, Quad, Store

from converter.model.vocabulary import PREFIXES

_DECIMAL = r"[+-]?(?:\d+\.?\d*|\.\d+)"
_DAY = r"(?P<day>\d{4}-\d\d-\d\d)"
_TIME = r"(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?"
_ZONE = r"(?:Z|[+-](?:0\d|1[0-4]):[0-5]\d)?"
_MONTH = "(?:0[1-9]|1[0-2])"
_DAY_OF_MONTH = r"(?:0[1-9]|[12]\d|3[01])"
_YEARS = r"(?:\d+Y)?(?:\d+M)?"
_DAYS = r"(?:\d+D)?(?:T(?=\d)(?:\d+H)?(?:\d+M)?(?:\d+(?:\.\d+)?S)?)?"
_BITS = {"byte": 8, "short": 16, "int": 32, "long": 64}
_RANGES: dict[str, tuple[float, float]] = {
    "integer": (-inf, inf),
    "nonNegativeInteger": (0, inf),
    "positiveInteger": (1, inf),
    "nonPositiveInteger": (-inf, 0),
    "negativeInteger": (-inf, -1),
    **{name: (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) for name, bits in _BITS.items()},
    **{f"unsigned{name.title()}": (0, 2**bits - 1) for name, bits in _BITS.items()},
}
_FORMS = {
    "boolean": "true|false|0|1",
    " ".join(_RANGES): r"[+-]?\d+",
    "decimal": _DECIMAL,
    "double float": rf"{_DECIMAL}(?:[eE][+-]?\d+)?|[+-]?INF|NaN",
    "date": _DAY + _ZONE,
    "time": _TIME + _ZONE,
    "dateTime": f"{_DAY}T{_TIME}{_ZONE}",
    "dateTimeStamp": f"{_DAY}T{_TIME}{_ZONE.removesuffix('?')}",
    "gYear": rf"\d{{4}}{_ZONE}",
    "gYearMonth": rf"\d{{4}}-{_MONTH}{_ZONE}",
    "gMonth": f"--{_MONTH}{_ZONE}",
    "gMonthDay": f"--(?!02-3|(?:0[469]|11)-31){_MONTH}-{_DAY_OF_MONTH}{_ZONE}",
    "gDay": f"---{_DAY_OF_MONTH}{_ZONE}",
    "duration": f"-?P(?=.){_YEARS}{_DAYS}",
    "yearMonthDuration": f"-?P(?=.){_YEARS}",
    "dayTimeDuration": f"-?P(?=.){_DAYS}",
    "hexBinary": "(?:[0-9A-Fa-f]{2})*+",
    "base64Binary": r"(?:(?:[A-Za-z0-9+/]\s*+){4})*+(?:[A-Za-z0-9+/]{2}(?:[A-Za-z0-9+/]|=)=)?",
    "language": "[A-Za-z]{1,8}(?:-[A-Za-z0-9]{1,8})*",
}
_FORM_OF = {
    PREFIXES["xsd"] + name: re.compile(form, re.ASCII)
    for names, form in _FORMS.items()
    for name in names.split()
}
_UNCHECKED = "string normalizedString token Name NCName NMTOKEN anyURI"
XSD_TYPES = f"{' '.join(_FORMS)} {_UNCHECKED}".split()


@lru_cache(maxsize=4096)
def typed_literal(text: str, datatype: str) -> Literal | None:
    """None if the text is no value of that type."""
    name = datatype.removeprefix(PREFIXES["xsd"])
    # As .NET and Python write booleans, and as SQL writes times.
    text = text.lower() if name == "boolean" else text.replace(" ", "T", 1) if "dateTime" in name else text
    if form := _FORM_OF.get(datatype):
        found = form.fullmatch(text)
        if not found or not _is_day(found.groupdict().get("day")):
            return None
        if name in _RANGES and not _RANGES[name][0] <= Decimal(text) <= _RANGES[name][1]:
            return None
    kind, store = NamedNode(stored_datatype(datatype)), Store()
    store.add(Quad(kind, kind, Literal(text, datatype=kind)))
    stored = next(iter(store)).object
    if not isinstance(stored, Literal):
        return None
    overflows = name in ("float", "double") and "INF" in stored.value and "INF" not in text
    return None if overflows else stored


def stored_datatype(datatype: str) -> str:
    """Oxigraph keeps these by their value, and forgets the narrower type."""
    xsd = PREFIXES["xsd"]
    wider = dict.fromkeys(_RANGES, "integer") | {"dateTimeStamp": "dateTime"}
    return next((xsd + wide for narrow, wide in wider.items() if xsd + narrow == datatype), datatype)


def rdf_language_tag(written: str) -> str | None:
    """None if it is no language tag."""
    try:
        return Literal("", language=written.replace("_", "-")).language
    except ValueError:
        return None


def _is_day(text: str | None) -> bool:
    try:
        return text is None or bool(date.fromisoformat(text))
    except ValueError:
        return False
