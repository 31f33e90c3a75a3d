"""An object's values → the keys and values that front matter would give."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from urllib.parse import unquote

from converter.model import reqif
from converter.requirements.front_matter import Value, plain_value
from converter.requirements.shapes.excerpt import attribute_name
from converter.requirements.shapes.reqif.content import AttributeDefinition, SpecObject, bare, plain_text

_OUR_OWN = (bare(reqif.LINKS), bare(reqif.COPY_OF))
_MIDNIGHT = re.compile(r"T00:00:00(?:\.0+)?(?:Z|[-+][\d:]+)?$")


def attributes_of(
    found: SpecObject, taken: Collection[AttributeDefinition | None]
) -> Iterator[tuple[str, Value]]:
    """All but those that are `taken` for its ID, title and texts."""
    for definition, values in found.values.items():
        if definition not in taken and bare(definition.name) not in _OUR_OWN:
            for text in filter(None, (plain_text([value]) for value in values)):
                yield _key(definition), _value(definition, text)


@lru_cache(maxsize=1024)
def _key(definition: AttributeDefinition) -> str:
    if definition.description.startswith(reqif.KEY_PREFIX):
        return unquote(definition.description.split()[0].removeprefix(reqif.KEY_PREFIX))
    if definition.name.startswith("ReqIF."):
        return attribute_name(re.sub("(?<=[a-z])(?=[A-Z])", " ", definition.name.removeprefix("ReqIF.")))
    return attribute_name(definition.name)


def _value(definition: AttributeDefinition, text: str) -> Value:
    if definition.kind == "BOOLEAN":
        return text.lower() in ("true", "1")
    if definition.kind == "DATE":
        text = _MIDNIGHT.sub("", text)
    is_typed = (
        definition.description.startswith(reqif.KEY_PREFIX) and reqif.TYPED in definition.description.split()
    )
    value = plain_value(text) if is_typed or definition.kind in ("INTEGER", "DATE") else None
    return text if value is None else value
