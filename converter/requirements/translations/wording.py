"""One version of an item, as far as a translator cares."""

import re
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b

from converter.requirements.identifiers import IdShape, folded
from converter.requirements.item import Item
from converter.requirements.translations.words import Words, words_of

# Links and markers that were typed so that they did not work: to mend them is no edit.
_NO_WORDING = re.compile(r"\(https?://\S+\)|[\[\]`]|(?m:^)[*#]++|\*\*++|(?<!\S)\*(?=\S)|(?<=\S)\*(?!\S)")


@dataclass
class Wording:
    item: Item
    shape: IdShape

    @cached_property
    def words(self) -> Words:
        return self.text_words + self.cell_words

    @property
    def digest(self) -> bytes:
        """Of its words."""
        return blake2b(" ".join(self.words).encode(errors="replace"), digest_size=12).digest()

    @cached_property
    def text_words(self) -> Words:
        plain = _NO_WORDING.sub("", self.item.content)
        # An ID before the title is a label, which changes with a renumbering or when it becomes a link.
        first, *rest = plain.split(maxsplit=1) or [""]
        label = first.rstrip(":")
        if self.shape.in_series(label) or (label[-1:].isdigit() and folded(label) == folded(self.item.id)):
            plain = "".join(rest)
        return words_of(plain)

    @cached_property
    def cell_words(self) -> Words:
        """Of the other cells of its table row."""
        return words_of("".join(f"|{text}" for _, text in self.item.cells).rstrip("|"))

    def text_beside(self, other: "Wording") -> str:
        """The content, and a line for each cell in which the other version differs."""
        others = [text for _, text in other.item.cells]
        cells = [
            f"{header}: {text}".rstrip()
            for place, (header, text) in enumerate(self.item.cells)
            if text != (others[place] if place < len(others) else "")
        ]
        return "\n".join([self.item.content, *cells])
