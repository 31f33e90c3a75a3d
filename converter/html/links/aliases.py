"""The further forms of a page's address, such as /q/{key}/* beside /questions/{key}."""

import re
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from converter.html.urls import (
    UNKNOWN_SITE,
    page_key,
    resolve,
    site_of,
    star_pattern,
    without_fragment,
    without_scheme,
)
from converter.model.documents import PLACEHOLDER, SourceOptions
from converter.model.errors import UsageError

# Stands for a placeholder while a template is resolved as a URL.
_MARK = "zzplaceholderzz"
_VALUE = "[^/?&]"


class _Form(NamedTuple):
    pattern: re.Pattern[str]  # with a group for each placeholder
    address: list[str]  # the text around the placeholders, in the address that such a link stands for


@dataclass(frozen=True)
class Aliases:
    templates: tuple[str, ...] = ()
    url_template: str | None = None
    base_url: str | None = None

    def addresses_meant(self, url: str, page_address: str) -> list[str]:
        """For each alias that a link's URL fits, in their order, the address by which its page is known.

        That is the page's own address if the link tells it, and else one of its `Document.aliases`.
        """
        if not self.templates or not site_of(url):
            return []
        target = without_scheme(without_fragment(url))
        home = self.base_url or "/".join(page_address.split("/", 3)[:3])
        meant = []
        for pattern, (start, *rest) in _forms(self, home):
            if found := pattern.fullmatch(target):
                meant.append(start + "".join(map(str.__add__, found.groups(), rest)))
        return meant

    @cached_property
    def sites(self) -> set[str]:
        """The hosts that the aliases name in full."""
        sites = (site_of(resolve(PLACEHOLDER.sub(_MARK, template)) or "") for template in self.templates)
        return {site for site in sites if site and "*" not in site and site != site_of(UNKNOWN_SITE)}

    def page_meant(self, url: str, page_address: str) -> str:
        """The one address for a link's page, where it cannot be asked which pages there are."""
        meant = self.addresses_meant(url, page_address)
        if meant and self.url_template:
            own = replace(self, templates=(self.url_template,)).addresses_meant(url, page_address)
            meant = [] if page_key(url) in map(page_key, own) else meant
        return meant[0] if meant else url


def aliases_of(options: SourceOptions) -> Aliases:
    aliases = Aliases(tuple(options.url_alias), options.url_template, options.base_url)
    _forms(aliases, "https://example.org/")  # a faulty template shows before any page is read
    return aliases


@lru_cache(maxsize=256)
def _forms(aliases: Aliases, home: str) -> list[_Form]:
    own = aliases.url_template or ""
    forms = []
    for template in aliases.templates:
        url = _resolved(template, home)
        # Several values may share a part of the path, where only all together can be compared.
        names = PLACEHOLDER.findall(template)
        tells_address = len(names) == 1 and names == PLACEHOLDER.findall(own)
        address = _resolved(own, home) if tells_address else url
        # One without a host holds on the page's own, and on each that another alias names.
        urls = {
            url,
            *(_resolved(template, f"https://{site}/") for site in aliases.sites if template[:1] == "/"),
        }
        forms += [
            _Form(_pattern(page), address.split(_MARK)) for page in sorted({*map(without_scheme, urls)})
        ]
    return forms


def _resolved(template: str, home: str) -> str:
    url = resolve(PLACEHOLDER.sub(_MARK, template.partition("#")[0]), home)
    if not url or not site_of(url) or _MARK not in url:
        raise UsageError(f"{template!r} is no address with {{key}} or a column's name in braces")
    return without_fragment(url)


def _pattern(template: str) -> re.Pattern[str]:
    """A closing slash does not count, and nor does a query or parameter that the template does not name."""
    host, _, path = template.partition("/")
    path = f"/{path}"
    if path.endswith("*"):
        ending = "(?:[/?].*)?" if path.endswith(("/*", "?*")) else "(?:&.*)?" if path.endswith("&*") else ".*"
        path = path[:-1] if ending == ".*" else path[:-2]
    elif "?" in path:
        ending = "(?:&.*)?"
    else:
        path, ending = page_key(f"https://site{path}")[4:].rstrip("/"), r"(?:/(?:index\.s?html?)?)?(?:\?.*)?"
    pattern = "[^/]*".join(map(_literal, host.split("*"))) + star_pattern([*map(_literal, path.split("*"))])
    return re.compile(pattern.replace("(.*", "(?:.*") + ending)  # only the placeholders are groups


def _literal(piece: str) -> str:
    """A value ends at the text that follows it, or else with its part of the path."""
    escaped = re.escape(piece).replace(r"/\?", r"/?\?")
    return re.sub(f"{_MARK}$", f"({_VALUE}++)", escaped).replace(_MARK, f"({_VALUE}+?)")
