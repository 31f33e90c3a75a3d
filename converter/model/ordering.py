"""The order in which people expect names."""

import re


def natural_order(name: str) -> str:
    """Puts req2 before req10."""
    return re.sub(r"[0-9]+", lambda number: number[0].zfill(20), name.casefold())
