"""A key of one column or several."""

import re
from collections.abc import Iterable, Sequence

from converter.sources.cells import match_column

# A comma in brackets or quotes belongs to an XPath.
_NAME = re.compile(r"""(?:\[[^\]]*\]|\((?:[^()]|\([^()]*\))*\)|[^,])+""")


def key_names(key: str, columns: Iterable[str]) -> list[str]:
    """The names in --key. A column may have a comma in its own name."""
    if "," in key and match_column(key, columns):
        return [key]
    return [name.strip() for name in _NAME.findall(key) if name.strip()]


def joined_key(values: Sequence[str]) -> str:
    """Several values are written as a row of CSV, so different ones never give one key."""
    if len(values) == 1:
        return values[0]
    return ",".join('"{}"'.format(v.replace('"', '""')) if "," in v or '"' in v else v for v in values)
