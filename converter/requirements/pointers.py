"""What Git LFS and git-annex commit in place of a file."""

import re

from converter.model.errors import InputError

_POINTER = re.compile(
    rb"(?:\xef\xbb\xbf)?version https?://\S+\s+(?:ext-\S+ \S+\s+)*oid \w+:\w+\s+size \d+\s*"
    rb"|/annex/objects/\S+\s*"
)


def refuse_pointer(data: bytes, path: str) -> None:
    if _POINTER.fullmatch(data):
        message = "this is a Git LFS or git-annex pointer, not the text: build a checkout that has the file"
        raise InputError(message, path=path)
