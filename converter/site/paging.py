"""One page of a long list."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from converter.site.visit import Visit

T = TypeVar("T")

PAGE_SIZE = 50


@dataclass(frozen=True)
class Slice(Generic[T]):
    entries: Sequence[T]
    number: int
    last: int
    total: int


def slice_of(entries: Sequence[T], visit: Visit, size: int = PAGE_SIZE) -> Slice[T]:
    """A number out of range gives the nearest page: a list may have shrunk since its link was made."""
    last = max(1, -(-len(entries) // size))
    try:
        number = min(last, max(1, int(visit.parameters().get("page", ""))))
    except ValueError:
        number = 1
    return Slice(entries[(number - 1) * size : number * size], number, last, len(entries))
