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
# What stands between a repository's address and the branch, tag or commit.
_GITEA_PAGE = r"(?:src|raw|media|blame)/(?:branch|commit|tag)"
_FILE_PAGE = rf"(?:{_GITEA_PAGE}|(?:-/)?(?:blob|tree|raw|src|blame|edit)(?:/refs/(?:heads|tags))?)"
_FILE_PAGE_OF_HOST = {
    "github": "blob",
    "gitlab": "-/blob",
    "bitbucket.org": "src",
    **dict.fromkeys(["codeberg", "gitea", "forgejo"], "src/branch"),
}
_RAW_GITHUB = re.compile(r"(?i)(?<=://)raw\.github(?:usercontent)?\.com(/[^/\s]+/[^/\s]+)")
_PUBLIC_HOST = re.compile(
    r"(?:.*[._-])?(github\.com|gitlab\.com|bitbucket\.org|codeberg\.org)(?:\.[^.]+|[_-].*)?"
)


@dataclass(frozen=True)
class RepositoryAddress:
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
        match = self._own_url.match(_on_main_host(url))
        path = unquote(match[1]) if match else None
        return path[len(self.prefix) :] if path and path.startswith(self.prefix) else None


def find_address(
    remote: str | None, branch: str | None, prefix: str, samples: Iterable[tuple[str, bytes]]
) -> RepositoryAddress:
    """From where the repository was fetched, and from what the self-links of some (path, content) say."""
    votes: Counter[tuple[str, str, str]] = Counter()
    for path, content in samples:
        # Without the zero bytes of UTF-16, a URL reads the same in every encoding.
        text = _on_main_host(unquote(content[:4000].replace(b"\0", b"").decode("latin-1")))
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
        file_pages.append(
            f"{home}/{_viewing_page(home, page, bool(branch))}/{quote(branch or linked_branch)}/"
        )
    return RepositoryAddress(tuple(dict.fromkeys(homes)), next(iter(file_pages), None), branch, prefix)


def _on_main_host(text: str) -> str:
    return _RAW_GITHUB.sub(r"github.com\1/raw", text)


def _viewing_page(home: str, linked: str, is_branch: bool) -> str:
    """The page that shows a file, on a host where a link has the page `linked`."""
    if re.fullmatch(_GITEA_PAGE, linked):
        return "src/branch" if is_branch else "src/" + linked.partition("/")[2]
    if linked.startswith("-/"):
        return "-/blob"
    return "src" if linked == "src" or "bitbucket.org" in home else "blob"


def _web_host(ssh_host: str) -> str | None:
    """Without what ~/.ssh/config or the host adds for SSH. A name without a dot may stand for any host."""
    host = re.sub(r"^(?:alt)?ssh\.(?=.*\.)", "", ssh_host.lower())
    if public := _PUBLIC_HOST.fullmatch(host):
        return public[1]
    return re.sub(r"(\.(?!xn--)[a-z]+)[_-][^.]*$", r"\1", host) if "." in host else None


def _web_home(remote: str) -> str | None:
    match = _REMOTE.fullmatch(redact(remote).partition("?")[0])
    if not match:
        return None
    scheme, host, port, ssh_host, path = match.groups()
    if scheme in ("http", "https"):
        origin = f"{scheme}://{host}{port or ''}"
    elif web_host := _web_host(host or ssh_host):
        origin = f"https://{web_host}"
    else:
        return None
    return f"{origin}/{path.rstrip('/').removesuffix('.git')}"
