"""Keeps the passwords and tokens of URLs out of messages, files and triples."""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote, quote_plus, unquote

_USER_INFO = re.compile(
    r"""(?<=://)(?:
        # People paste passwords without escaping them. So: up to the @ that a host and a path follow,
        (?:[^\s/:@\[.]*:(?!\d+[/?])|[^\s/:@\[]*:(?!\d+\W))(?:(?!://).)*?(?=@[\w.:\[\]-]+/)(?:\S*(?=@))?
      | [^\s/:@\[]*:(?!\d+[/?])\S*  # or the word's last @,
      | [^\s/:@\[]*:(?!\d+[/?]|\d+\W*\s)(?:(?!://).)*  # or the line's
      | (?<!ssh://)[^\s/?]*  # a token often stands alone, as the user, but an SSH user is no secret
    )@""",
    re.VERBOSE,
)
# In prose, a host or port that punctuation follows is the end of the URL.
_VALID_USER_INFO = re.compile(
    r"""(?<=://)(?:[\w.%~+-]*:(?!\d+[)\]|,;])[^\s/?#<>"]*|(?<!ssh://)[\w.%~+-]+)@"""
)
_URL_IN_PROSE = re.compile(r"""://[^\s<>"()|]+""")
_NAME = re.compile(r"(?<=[?&;#])([\w.%\[\]-]{1,80})=")
_VALUE = re.compile(r"""(?:[^\s&;'"#]|[;'"](?=\w)(?![\w-]{1,80}=))+""")
# Both are searched in a name's lower-case words, with a space after each.
_SECRET_NAME = re.compile(
    r"(?:pass ?(?:word|wd|phrase|code)|pwd|token|secret|signature|credentials?|authori[sz]ation"
    r"|sess(?:ion)? ?id|(?:api|app|access|account|auth|client|consumer|license|master|private|secret|session"
    r"|shared|signing|subscription) ?key) |\b(?:pass|pw|sig|jwt|hmac|auth|bearer) $"
)
_DOUBTFUL_NAME = re.compile(r"\b(?:key|code|sid|session|ticket|hash) $")  # as often the ID of a page


class Secret(NamedTuple):
    """A part of a query that its name may not give away."""

    value: str
    before: str  # such as `k=`
    host: str


# Kept for the whole process, since any message may quote a URL.
_known: set[Secret] = set()


def redact(text: str) -> str:
    """A message or a setting without the credentials of any URL in it. In doubt, it takes too much."""
    text = _without_known(text)
    return _without_parameters(_USER_INFO.sub("", text)) if "://" in text else text


def redact_content(text: str) -> str:
    """A page's text or link without the credentials of its well-formed URLs, and with all else."""
    text = _without_known(text)
    if "://" not in text or not ("@" in text or ("=" in text and any(map(_is_secret, _NAME.findall(text))))):
        return text
    return _URL_IN_PROSE.sub(lambda url: _without_parameters(url[0]), _VALID_USER_INFO.sub("", text))


def keep_secret(url: str, before: str, secret: str) -> None:
    """From here on, hides `secret` where it follows `before`, as it does in the query of `url`."""
    plain = unquote(secret)
    spellings = {secret, secret.partition("#")[0], plain}
    spellings |= {escape(plain, safe="", errors="replace") for escape in (quote, quote_plus)}
    host = re.split("[/?]", _USER_INFO.sub("", url).partition("://")[2])[0]
    _known.update(Secret(spelling, before, host) for spelling in spellings if spelling.strip("*"))


def keep_source_secret(url: str) -> None:
    """In a source's own URL, a value's end is certain, and even `key=` is taken for a secret."""
    for name, value in re.findall(r"[?&]([^?&=]+)=([^&]+)", url) if "://" in url else ():
        if _is_secret(name) or _DOUBTFUL_NAME.search(_words(name)):
            keep_secret(url, f"{name}=", value)


def known_secrets() -> tuple[Secret, ...]:
    return tuple(sorted(_known))


def adopt_secrets(known: tuple[Secret, ...]) -> None:
    """For a worker, which has not read the settings."""
    _known.update(known)


def _words(name: str) -> str:
    return "".join(f"{word.lower()} " for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", unquote(name)))


@lru_cache(maxsize=1024)
def _is_secret(name: str) -> bool:
    return bool(_SECRET_NAME.search(_words(name)) or _SECRET_NAME.search(_words(name.lower())))


def _without_parameters(text: str) -> str:
    kept, end = [], 0
    for name in _NAME.finditer(text):
        if name.start() >= end and _is_secret(name[1]) and (value := _VALUE.match(text, name.end())):
            kept.append(text[end : name.end()])
            end = value.end()
    return "***".join([*kept, text[end:]])


def _without_known(text: str) -> str:
    if not _known:
        return text
    found = sorted(each for each in _known.copy() if each.value in text)
    for value, before, host in reversed(found):  # a value before its own beginning
        if _is_unmistakable(value):
            text = text.replace(value, "***")
        elif host in text or len(value) > 5:  # `page=1` on another site is no secret
            text = re.sub(rf"(?<=[?&;]{re.escape(before)}){re.escape(value)}(?![\w%-])", "***", text)
    return text


def _is_unmistakable(secret: str) -> bool:
    """A server may repeat a secret anywhere. But `en`, `2024-01-01` and `requirements` are also just text."""
    return len(secret) >= 12 and bool(re.search(r"\d", secret) and re.search("[A-Za-z]", secret))
