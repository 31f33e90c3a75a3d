"""What the reader and the writer of ReqIF agree on."""

from hashlib import sha256

SUFFIXES = (".reqif", ".reqifz")
MAX_BYTES = 250_000_000  # of a file, and of the XML in an archive

ID = "ReqIF.ForeignID"
NAME = "ReqIF.Name"
TEXT = "ReqIF.Text"
# The links that cannot be relations: a line each, with the type and then the target.
LINKS = "reqs2ttl.Links"
# NAME and TEXT repeat one language. This has its code and their `digest`, so that an edit to them shows.
COPY_OF = "reqs2ttl.CopyOf"

# Tools limit an attribute's name and type, so its DESC has the key: "fm:due", or "fm:due typed" where
# some of its strings stand for numbers, dates or booleans.
KEY_PREFIX = "fm:"
TYPED = "typed"
# The DESC of a text has its language, as a name cannot tell a rare code from a word: "Text (old)".
LANGUAGE_PREFIX = "language:"


def is_reqif(path: str) -> bool:
    return path[-7:].lower().endswith(SUFFIXES)


def digest(title: str, text: str) -> str:
    """Of the text with its title. Blind to white space, which tools lay out as they please."""
    whole = text if text.partition("\n")[0] == title else title + text
    return sha256("".join(whole.split()).encode()).hexdigest()[:16]
