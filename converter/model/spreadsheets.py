"""Keeping others' text from running as a formula in a spreadsheet."""

import re

# A sign alone makes no danger: -5 °C and +49 (0) 351 stay as they are. A name, call or link after it does.
_FORMULA = re.compile(r"\s*(?:[=@].|[-+](?:[A-Za-z_$]|.*(?:[A-Za-z][0-9]*\(|[|!])))", re.DOTALL)


def inert(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell
