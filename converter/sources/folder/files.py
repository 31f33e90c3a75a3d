"""Documents in files and folders."""

import os
from collections.abc import Collection, Iterator
from operator import attrgetter
from pathlib import Path
from urllib.parse import quote, urlsplit

from converter.model.documents import MAX_DOCUMENT_BYTES, Document, check_size
from converter.model.errors import InputError
from converter.model.findings import Finding, unreadable
from converter.sources.compression import is_packed, open_unpacked

OUTSIDE_LINK = "outside-link"


def read_file(path: Path, base_url: str | None) -> Document | Finding:
    unpacked = Path(path.stem) if is_packed(path) else path
    if base_url and not _names_a_page(base_url, unpacked):
        base_url = _address(base_url, unpacked.name)
    return _read(str(path), path.name, base_url)


def read_folder(
    folder: Path, suffixes: Collection[str], base_url: str | None
) -> Iterator[Document | Finding]:
    root, key = folder.resolve(), None
    for key in list_folder(root, suffixes):
        file = (
            _read(f"{root}/{key}", key, base_url and _address(base_url, key)) if isinstance(key, str) else key
        )
        if isinstance(file, Finding) or not _is_other_config(file):
            yield file
    if key is None:
        yield Finding("no-documents", "warning", str(folder), None, lacks_documents(suffixes))


def _is_other_config(file: Document) -> bool:
    """The .config files of .NET are XML, and those of many other programs are not."""
    if not (file.key.lower().endswith(".config") and isinstance(file.content, bytes)):
        return False
    return not file.content.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<")


def lacks_documents(suffixes: Collection[str]) -> str:
    return f"the folder has no file that ends in {', '.join(suffixes)}"


def list_folder(folder: Path, suffixes: Collection[str], below: str = "") -> Iterator[str | Finding]:
    """The files with one of these endings, in a fixed order. Hidden files and folders are left out."""
    try:
        with os.scandir(folder / below) as listing:
            entries = sorted((entry for entry in listing if entry.name[0] != "."), key=attrgetter("name"))
    except OSError as error:
        yield unreadable(InputError(error.strerror or str(error)), below or str(folder))
        return
    endings = tuple(suffixes)
    for entry in entries:
        key, is_wanted = below + entry.name, entry.name.lower().endswith(endings)
        if entry.is_symlink():
            if is_wanted or os.path.isdir(entry) or not os.path.exists(entry):
                stays = Path(os.path.realpath(entry)).is_relative_to(folder.resolve())
                code = "symbolic-link" if stays else OUTSIDE_LINK
                yield Finding(code, "warning", key, None, "a symbolic link is not followed")
        elif entry.is_dir():
            yield from list_folder(folder, suffixes, f"{key}/")
        elif is_wanted and entry.is_file():
            yield key


def _names_a_page(url: str, path: Path) -> bool:
    parts = urlsplit(url)
    return bool(parts.query) or Path(parts.path).suffix.lower() in {path.suffix.lower(), ".html", ".php"} - {
        ""
    }


def _address(base_url: str, key: str) -> str:
    return f"{base_url.rstrip('/')}/{quote(os.fsencode(key), safe='/!$&()*+,;=:@')}"


def _content(path: str) -> bytes:
    if path[-3:].lower() == ".gz":
        with open_unpacked(Path(path)) as packed:
            content = packed.read(MAX_DOCUMENT_BYTES + 1)
        check_size(len(content))
        return content
    with open(path, "rb", buffering=0) as file:
        check_size(os.fstat(file.fileno()).st_size)
        return file.readall()


def _read(path: str, key: str, url: str | None) -> Document | Finding:
    try:
        return Document(key, _content(path), url, handle=os.fsencode(key))
    except InputError as error:
        return unreadable(error, key)
    except OSError as error:
        return unreadable(InputError(error.strerror or str(error)), key)
