"""Keeps the passwords and tokens of URLs out of messages, files and triples."""

import re

_USER_INFO = re.compile(
    r"""(?<=://)(?:
        [^\s/:@\[]*:(?!\d+[/?])\S*  # up to the last @: people paste passwords without escaping them,
      | [^\s/:@\[]*:(?!\d+\W*\s)[^/@\n]*  # also those with a space
      | (?<!ssh://)[^\s/?]*  # a token often stands alone, as the user, but an SSH user is no secret
    )@""",
    re.VERBOSE,
)
# In prose, a host or port that punctuation follows is the end of the URL.
_VALID_USER_INFO = re.compile(
    r"""(?<=://)(?:[\w.%~+-]*:(?!\d+[)\]|,;])[^\s/?#<>"]*|(?<!ssh://)[\w.%~+-]+)@"""
)
_URL_IN_PROSE = re.compile(r"""://[^\s<>"()|]+""")
_SECRET_NAME = re.compile("(?:password|passwd|pwd|token|secret|api_?key)=")
_SECRET_PARAMETER = re.compile(rf"(?i)(?<=[?&;])((?:[\w-]{{0,30}}[_-])?{_SECRET_NAME.pattern})[^\s&;'\"#]+")


def redact(text: str) -> str:
    """A message or a setting without the credentials of any URL in it. In doubt, it takes too much."""
    if "://" not in text:
        return text
    return _SECRET_PARAMETER.sub(r"\1***", _USER_INFO.sub("", text))


def redact_content(text: str) -> str:
    """A page's text or link without the credentials of its well-formed URLs, and with all else."""
    if "://" not in text or not ("@" in text or _SECRET_NAME.search(text.lower())):
        return text
    text = _VALID_USER_INFO.sub("", text)
    return _URL_IN_PROSE.sub(lambda url: _SECRET_PARAMETER.sub(r"\1***", url[0]), text)
