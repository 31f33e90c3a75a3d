"""Which of a repository's other files are documents, and under which names its site shows them."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from urllib.parse import unquote

from converter.model.errors import InputError
from converter.model.text import decode
from converter.requirements.conventions import Conventions
from converter.requirements.identifiers import folded, stem
from converter.requirements.layout.patterns import is_markdown
from converter.requirements.layout.survey import Member
from converter.requirements.pointers import refuse_pointer

_OWN_ADDRESS = re.compile(r"""(?m)^(?:permalink|url|slug) ?[:=] *["']?([^\s"']+)""")
_PAGE_SUFFIX = re.compile(r"(?i)(?:/(?:_?index|readme))?\.(?:mdx?|markdown|html?)$")
_ELSEWHERE = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:|//")


@dataclass
class OtherFiles:
    """Those that are no requirements."""

    paths: list[str]
    includes: dict[str, list[str]] = field(default_factory=dict)  # path → what it includes
    addresses: dict[str, str] = field(default_factory=dict)  # as front matter states it → path
    unread: list[str] = field(default_factory=list)

    @property
    def outside_includes(self) -> list[str]:
        """Those that name a URL, or a path above the repository."""
        found = (href for path, hrefs in self.includes.items() for href in hrefs if _leaves(href, path))
        return sorted(set(found))

    def documents(
        self, conventions: Conventions, included_elsewhere: Iterable[str], are_all: bool
    ) -> dict[str, list[Member]]:
        """The files that include others or that an include tag names; with `are_all`, any Markdown."""
        included = {
            _file_name(href) for hrefs in (*self.includes.values(), included_elsewhere) for href in hrefs
        }
        documents: dict[str, list[Member]] = {}
        for path in self.paths if included or are_all else ():
            if (
                path in self.includes
                or folded(stem(path, suffix=False)) in included
                or (are_all and is_markdown(path))
            ):
                identifier, language = conventions.document_place(path)
                documents.setdefault(identifier, []).append((path, language, ""))
        return documents


def read_other_files(
    others: list[str], read: Callable[[list[str]], Iterable[tuple[str, bytes]]]
) -> OtherFiles:
    found = OtherFiles([path for path in others if not path.startswith(".") and "/." not in path])
    unread = dict.fromkeys(filter(is_markdown, found.paths))
    for path, content in read(list(unread)):
        try:
            refuse_pointer(content, path)
            plain = content.replace(b"\0", b"")
            is_wanted = b"include" in plain or b"---" in plain[:8] or b"+++" in plain[:8]
            text = "\n".join(decode(content).text.splitlines()) if is_wanted else ""
        except InputError:
            continue
        del unread[path]
        if hrefs := _included(text):
            found.includes[path] = hrefs
        if address := _OWN_ADDRESS.search(text.partition("\n---")[0].partition("\n+++")[0]):
            found.addresses[address[1]] = path
    found.unread = list(unread)
    return found


def page_names(paths: Iterable[str], addresses: dict[str, str], taken: Collection[str]) -> dict[str, str]:
    """Folded name → path, for the pages among these files. Any folder above one may be the site's root."""
    names = {folded(_PAGE_SUFFIX.sub("", address).strip("/")): path for address, path in addresses.items()}
    for path in sorted(filter(_PAGE_SUFFIX.search, paths), key=lambda path: (path.count("/"), path)):
        parts = folded(_PAGE_SUFFIX.sub("", path)).split("/")
        for start in range(len(parts)):
            names.setdefault("/".join(parts[start:]), path)
    return {name: path for name, path in sorted(names.items()) if name not in taken}


def _included(markdown: str) -> list[str]:
    if "{%" not in markdown:
        return []
    from converter.requirements.markup.templates import INCLUDE
    from converter.requirements.markup.visible import visible_markdown

    return INCLUDE.findall(visible_markdown(markdown))


def _leaves(href: str, origin: str) -> bool:
    return bool(_ELSEWHERE.match(href)) or href.count("../") > origin.count("/")


def _file_name(href: str) -> str:
    return folded(stem(unquote(re.split("[?#]", href)[0]).strip(), suffix=False))
