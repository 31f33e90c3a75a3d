"""The numbers in a table's column, where they can be read in only one way."""

import re
from collections.abc import Sequence
from decimal import Decimal

MAX_DIGITS = 18  # what the store compares exactly

_SPACES = " \N{NO-BREAK SPACE}'\N{RIGHT SINGLE QUOTATION MARK}"


def _form(decimal_mark: str, group_mark: str) -> re.Pattern[str]:
    """A leading zero makes a code, as in 01067."""
    grouped = rf"[1-9][0-9]{{0,2}}(?P<group>[{group_mark}{_SPACES}])[0-9]{{3}}(?:(?P=group)[0-9]{{3}})*"
    whole = rf"0|[1-9][0-9]*|{grouped}|(?=[.][0-9])"
    return re.compile(
        rf"(?:\+|(?P<minus>[-\u2212]))?(?P<whole>{whole})(?:[{decimal_mark}](?P<fraction>[0-9]+))?"
    )


_FORMS = (_form(".", ","), _form(",", "."))
_IP_ADDRESS = re.compile(r"[12]?\d?\d(?:\.[012]\d\d){3}")


def numbers_in(column: Sequence[str]) -> list[Decimal | None]:
    """`1,234` has a number only if other cells show which mark the column puts before its decimals."""
    readings = [_readings(text) for text in column]
    shown = {next(iter(found)) for found in readings if len(found) == 1}
    settled = shown.pop() if len(shown) == 1 else None
    return [_one_number(found, settled) for found in readings]


def _one_number(readings: dict[int, Decimal], settled: int | None) -> Decimal | None:
    numbers = set(readings.values())
    if len(numbers) == 1:
        return numbers.pop()
    return None if settled is None else readings.get(settled)


def _readings(text: str) -> dict[int, Decimal]:
    """By the place of each form that fits."""
    if not text[-1:].isdigit() or len(text) > 2 * MAX_DIGITS or _IP_ADDRESS.fullmatch(text):
        return {}
    readings = {}
    for place, form in enumerate(_FORMS):
        if found := form.fullmatch(text):
            whole = found["whole"].replace(found["group"] or " ", "")
            fraction = found["fraction"] or ""
            if len(whole + fraction) <= MAX_DIGITS:
                readings[place] = Decimal(f"{'-' if found['minus'] else ''}{whole or 0}.{fraction}")
    return readings
