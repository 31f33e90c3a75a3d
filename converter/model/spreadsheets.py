"""Keeping others' text from running as a formula in a spreadsheet."""

import re

_FORMULA_START = re.compile(r"\s*[-+=@]")
# Signs alone, or a signed number with nothing to compute: -5 °C and +49 (0) 351 stay as they are.
_HARMLESS = re.compile(r"\s*(?:[-+=@]+\s*|[-+] ?[0-9.,]++(?:[eE][-+][0-9])?(?:[^-+*/^&=<>(|!]| \([0-9]+\))*)")


def inert(cell: str) -> str:
    """Quotes do not stop a spreadsheet from running a formula; an apostrophe does."""
    return f"'{cell}" if _FORMULA_START.match(cell) and not _HARMLESS.fullmatch(cell) else cell
