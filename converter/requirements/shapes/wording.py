"""Whether texts are worded as requirements."""

import re
from collections.abc import Sequence

_MODAL = re.compile(
    r"(?i)\b(?:shall|must|should|(?:verify|ensure) that|muss|müssen|muessen|soll(?:en|te|ten)?"
    r"|darf|dürfen|prüfen sie|doi(?:t|vent)|devra|deb(?:e|en|erá)|dev(?:e|em|erá|ono)|moet(?:en)?|musi"
    r"|ska|skal|harus|phải|долж\w+)\b"
    r"|必须|必須|应当|应该|[统統][应應]|なければ|ること|해야|어야"
)
_SAMPLE = 40
# Further down, any long text has such a verb.
_OPENING = 400
_LONGEST_REQUIREMENT = 2000


def reads_as_one_requirement(text: str) -> bool:
    return len(text) < _LONGEST_REQUIREMENT and is_binding([text])


def is_binding(texts: Sequence[str]) -> bool:
    """Half of them have a modal verb."""
    sample = texts[:: len(texts) // _SAMPLE + 1]
    return 2 * sum(bool(_MODAL.search(text, 0, _OPENING)) for text in sample) >= len(sample) > 0
