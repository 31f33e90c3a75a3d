"""Keeps the passwords and tokens of URLs out of messages, files and triples."""

import re

# Up to the last @: people paste passwords without escaping them. A token often stands alone, as the user,
# but an SSH user is no secret.
_USER_INFO = re.compile(r"(?<=://)(?:[^\s/:@]*:(?!\d+/)\S*|(?<!ssh://)[^\s/]*)@")
_SECRET_PARAMETER = re.compile(
    r"(?i)(?<=[?&;])((?:[\w-]{0,30}[_-])?(?:password|passwd|pwd|token|secret|api_?key)=)[^\s&;'\"#]+"
)


def redact(text: str) -> str:
    """The text without the credentials of any URL in it."""
    if "://" not in text:
        return text
    return _SECRET_PARAMETER.sub(r"\1***", _USER_INFO.sub("", text))
