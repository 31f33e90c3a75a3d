"""The formats on offer, and choosing one by the Accept header."""

import re
from functools import lru_cache

from converter.graph.formats import RDF_FORMATS, RESULT_FORMATS
from converter.site.visit import HttpError

HTML = "text/html"

# Media type to file ending, with the looser names that clients also use.
Offers = tuple[tuple[str, str], ...]
RESULT_OFFERS: Offers = (
    *((form.media_type.partition(";")[0], ending) for ending, form in RESULT_FORMATS.items()),
    ("application/json", "json"),
    ("application/xml", "xml"),
    ("text/xml", "xml"),
)
RDF_OFFERS: Offers = (
    *((form.media_type.partition(";")[0], ending) for ending, form in RDF_FORMATS.items()),
    ("application/x-turtle", "ttl"),
    ("application/json", "jsonld"),
    ("application/xml", "rdf"),
    ("text/plain", "nt"),
)
PAGE_OFFERS: Offers = ((HTML, "html"), *RDF_OFFERS)


@lru_cache(maxsize=256)
def negotiate(accept: str, offers: Offers) -> tuple[str, str]:
    """The Content-Type and file ending that the client likes best."""
    wishes = _wishes(accept or "*/*")

    def rank(offer: tuple[str, str]) -> tuple[float, int]:
        # The most specific range decides; among equal weights, a type that was named wins.
        ranges = (offer[0], offer[0].partition("/")[0] + "/*", "*/*")
        return next(((wishes[name], -place) for place, name in enumerate(ranges) if name in wishes), (0, 0))

    best = max(offers, key=rank)
    if not rank(best)[0]:
        available = ", ".join(media_type for media_type, _ in offers)
        raise HttpError(406, f"This answer comes in none of the accepted formats, but in: {available}.")
    return _with_charset(best)


def by_ending(ending: str, offers: Offers) -> tuple[str, str]:
    for offer in offers:
        if offer[1] == ending:
            return _with_charset(offer)
    endings = ", ".join(dict.fromkeys(name for _, name in offers))
    raise HttpError(400, f"This answer has no format {ending!r}. Choose from: {endings}.")


def _with_charset(offer: tuple[str, str]) -> tuple[str, str]:
    return (f"{offer[0]}; charset=utf-8", offer[1]) if offer[0].startswith("text/") else offer


def _wishes(accept: str) -> dict[str, float]:
    wishes: dict[str, float] = {}
    for entry in accept.lower().split(","):
        weight = re.search(r";\s*q\s*=\s*(\d*\.?\d+)", entry)
        wishes.setdefault(entry.partition(";")[0].strip(), float(weight[1]) if weight else 1)
    return wishes
