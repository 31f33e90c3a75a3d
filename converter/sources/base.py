"""What every place that takes changes can do."""

from collections.abc import Callable, Sequence
from typing import Protocol

from converter.model.documents import Content, Edit, Handle

# Given a change and what someone else has written since it was made: the change to make instead, if any.
Settle = Callable[[Edit, Content], Edit | None]


class Writer(Protocol):
    @property
    def writes_at_once(self) -> bool:
        """False if nothing is written until the target is closed."""

    def swap(self, changes: Sequence[Edit], settle: Settle) -> dict[Handle, str]:
        """Writes each change whose document still has the old content, and asks `settle` about the others.

        A document that is gone has the content None. Gives the reason for each change that was refused.
        """
