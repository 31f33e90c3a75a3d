"""Reading the served pages as a visitor does: open one, look, and follow a link."""

from urllib.parse import urljoin, urlsplit

from selectolax.lexbor import LexborHTMLParser


def page(server, path, status=200, **headers):
    reply = server.request(path.partition("#")[0], accept="text/html", **headers)
    assert reply.status == status, (path, reply.text)
    return LexborHTMLParser(reply.text)


def texts(tree, selector):
    return [" ".join(node.text().split()) for node in tree.css(selector)]


def links(server, path, selector):
    """By label, where each leads."""
    found = page(server, path).css(selector)
    return {" ".join(node.text().split()): urljoin(path, node.attributes["href"]) for node in found}


def marked_by(server, address):
    """The text of the block that the address's fragment leads to."""
    anchor = page(server, address).css_first(f'[id="{urlsplit(address).fragment}"]')
    return " ".join(anchor.parent.text().split())
