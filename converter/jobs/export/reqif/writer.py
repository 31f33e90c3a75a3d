"""Streams ReqIF's elements, a line each."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any, BinaryIO

from converter.model.text import NOT_IN_XML

_REQIF = "http://www.omg.org/spec/ReqIF/20110401/reqif.xsd"
_XHTML = "http://www.w3.org/1999/xhtml"


def legal(text: str) -> str:
    return NOT_IN_XML.sub("\ufffd", text)


def _identifier(key: str) -> str:
    """An XML name that is the same in every export, so that a tool can update what it imported before."""
    return f"_{sha256(key.encode(errors='replace')).hexdigest()[:32]}"


class ReqifWriter:
    def __init__(self, file: Any, modified: dict[str, str]) -> None:
        self._file = file
        self._modified = modified
        self.now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")

    def element(self, name: str, attributes: dict[str, str] | None = None) -> Any:
        self._file.write("\n")
        return self._file.element(f"{{{_REQIF}}}{name}", attributes)

    def text(self, name: str, text: str) -> None:
        with self.element(name):
            self._file.write(legal(text))

    @contextmanager
    def header(self, key: str) -> Iterator[None]:
        with self.element("THE-HEADER"), self.element("REQ-IF-HEADER", {"IDENTIFIER": _identifier(key)}):
            yield

    def thing(self, name: str, key: str, title: str = "", more: dict[str, str] | None = None) -> Any:
        """An element that others can refer to by `key`."""
        attributes = {"IDENTIFIER": _identifier(key), "LAST-CHANGE": self._modified.get(key, self.now)}
        if title:
            attributes["LONG-NAME"] = legal(title)
        return self.element(name, attributes | (more or {}))

    def refer(self, role: str, kind: str, key: str) -> None:
        with self.element(role), self._file.element(f"{{{_REQIF}}}{kind}-REF"):
            self._file.write(_identifier(key))

    def xhtml(self, values: list[str]) -> None:
        """A paragraph for each line and, where there are several values, a div for each."""
        with self._file.element(f"{{{_XHTML}}}div"):
            if len(values) > 1:
                for value in values:
                    self.xhtml([value])
            else:
                for line in legal(values[0]).split("\n"):
                    self._paragraph(line)

    def _paragraph(self, line: str) -> None:
        first, *rest = line.split("\\")
        with self._file.element(f"{{{_XHTML}}}p"):
            self._file.write(first)
            for piece in rest:
                # StrictDoc reads the XML as a Python string, and would stop at the \u of C:\users.
                with self._file.element(f"{{{_XHTML}}}span"):
                    self._file.write("\\")
                self._file.write(piece)
        self._file.write("\n")


@contextmanager
def open_writer(output: BinaryIO, modified: dict[str, str]) -> Iterator[ReqifWriter]:
    """`modified` has the time of the last change, by key."""
    from lxml import etree

    streaming: Any = etree
    output.write(b'<?xml version="1.0" encoding="UTF-8"?>\n')
    with (
        streaming.xmlfile(output, encoding="UTF-8") as file,
        file.element(f"{{{_REQIF}}}REQ-IF", nsmap={None: _REQIF, "xhtml": _XHTML}),
    ):
        yield ReqifWriter(file, modified)
    output.write(b"\n")
