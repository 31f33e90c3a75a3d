"""A repository's own address on the web."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import quote, unquote

from converter.model.credentials import redact

_REMOTE = re.compile(
    r"(?:(?:git\+)?(https?|ssh|git)://(?:[^/@]+@)?([^/:]+)(:\d+)?/|(?:[\w.-]+@)?([\w.-]+):(?!//))/*(.+)"
)
_FILE_PAGE = r"(?:-/)?(?:blob|tree|raw|src(?:/branch)?)"
_FILE_PAGE_OF_HOST = {"github": "blob", "gitlab": "-/blob", "bitbucket.org": "src", "codeberg": "src/branch"}


@dataclass(frozen=True)
class Address:
    homes: tuple[str, ...]  # such as https://github.com/acme/requirements; a mirror has two
    file_pages: str | None  # what stands before a path in the URL of a file's page
    branch: str | None
    prefix: str  # the source's folder, where it is not the repository's top

    def url_of(self, path: str) -> str | None:
        return self.file_pages and self.file_pages + quote(self.prefix + path)

    @cached_property
    def _own_url(self) -> re.Pattern[str]:
        homes = "|".join(re.escape(home.partition("://")[2]).replace("/", "[/:]", 1) for home in self.homes)
        branch = re.escape(self.branch or "HEAD")
        return re.compile(
            rf"(?i:(?:git\+)?(?:\w+://)?(?:[^/@]+@)?(?:www\.)?(?:{homes or '(?!)'}))"
            rf"(?:\.git|/{_FILE_PAGE}/(?:{branch}|[^/]+))/([^?#]+)"
        )

    def path_of(self, url: str) -> str | None:
        """The file that a URL names, if it points into this repository."""
        match = self._own_url.match(url)
        path = unquote(match[1]) if match else None
        return path[len(self.prefix) :] if path and path.startswith(self.prefix) else None


def find_address(
    remote: str | None, branch: str | None, prefix: str, samples: Iterable[tuple[str, bytes]]
) -> Address:
    """From where the repository was fetched, and from what the self-links of some (path, content) say."""
    votes: Counter[tuple[str, str, str]] = Counter()
    for path, content in samples:
        # Without the zero bytes of UTF-16, a URL reads the same in every encoding.
        text = unquote(content[:4000].replace(b"\0", b"").decode("latin-1"))
        for home, page, rest in re.findall(
            rf"(https?://[^\s()<>@]{{1,200}}?)/({_FILE_PAGE})/([^()<>\n]+)", text
        ):
            if rest.endswith(f"/{prefix}{path}"):
                votes[home, page, rest.removesuffix(f"/{prefix}{path}")] += 1
    homes, file_pages = [], []
    if home := _web_home(remote or ""):
        homes.append(home)
        host = home.split("/")[2]
        pages = [page for name, page in _FILE_PAGE_OF_HOST.items() if name in host]
        file_pages += [f"{home}/{page}/{quote(branch or 'HEAD')}/" for page in pages]
    for (home, page, linked_branch), _ in votes.most_common(1):
        homes.append(home)
        file_pages.append(f"{home}/{page}/{quote(branch or linked_branch)}/")
    return Address(tuple(dict.fromkeys(homes)), next(iter(file_pages), None), branch, prefix)


def _web_home(remote: str) -> str | None:
    match = _REMOTE.fullmatch(redact(remote).partition("?")[0])
    if not match:
        return None
    scheme, host, port, ssh_host, path = match.groups()
    origin = (
        f"{scheme}://{host}{port or ''}" if scheme in ("http", "https") else f"https://{host or ssh_host}"
    )
    return f"{origin}/{path.rstrip('/').removesuffix('.git')}"
