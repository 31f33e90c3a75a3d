"""What answers which path, inside a worker."""

import logging
import re
import zlib
from importlib import import_module

from converter.graph.build import Build
from converter.graph.formats import UnfitFormat
from converter.graph.sparql import evaluation_errors
from converter.model.errors import InputError, Reqs2ttlError
from converter.model.findings import Finding
from converter.model.version import VERSION
from converter.server import endpoint
from converter.server.following import BuildFollower
from converter.server.messages import Request, Response, error_response
from converter.server.negotiation import HTML, PAGE_OFFERS, by_ending, negotiate
from converter.server.options import Limits
from converter.server.serializing import serialize_result
from converter.site.addresses import with_prefix_as_path
from converter.site.paths import ENDPOINT, PAGES, WHOLE_OVERVIEW
from converter.site.visit import HttpError, View

# These tell of the last build too, which may have left the graph as it was.
_BEYOND_THE_GRAPH = ("", WHOLE_OVERVIEW, "findings")
_CHANGES_BY_ITSELF = re.compile(rb"(?i)(?:NOW|RAND|UUID|BNODE)(?:\+|%20|%0[9AD])*(?:\(|%28)")


def respond(builds: BuildFollower, request: Request, limits: Limits) -> Response:
    try:
        with evaluation_errors():
            return _unless_unchanged(builds.newest(), request, limits)
    except HttpError as error:
        failure = error
    except UnfitFormat as error:
        failure = HttpError(406, str(error))
    except InputError as error:
        failure = HttpError(400, str(error))
    except (Reqs2ttlError, OSError) as error:
        logging.getLogger(__name__).error("error: %s", error)
        failure = HttpError(503, "The graph cannot be read now. The next build mends that.")
    if request.path not in ENDPOINT and HTML in request.headers.get("accept", ""):
        from converter.site.rendering import error_page

        return _html(error_page(request.visit, failure))
    return error_response(failure)


def _unless_unchanged(build: Build, request: Request, limits: Limits) -> Response:
    if (
        request.method == "POST"
        or request.path in _BEYOND_THE_GRAPH
        or _CHANGES_BY_ITSELF.search(request.query_string)
    ):
        return _answer(build, request, limits)
    # A page tells what the last build could not read, which left the graph as it was.
    failures = () if request.path in ENDPOINT else _failures(build)
    variant = f"{VERSION} {request.path} {request.headers.get('accept')} {failures} ".encode(errors="replace")
    variant += request.query_string
    # Weak, since two stores with the same triples may list them in different orders.
    tag = f'"{build.digest[:20]}-{zlib.crc32(variant):08x}"'
    validators = (("etag", f"W/{tag}"), ("cache-control", "no-cache"), ("vary", "Accept"))
    unchanged, known = Response(304, headers=validators), request.headers.get("if-none-match", "")
    if tag in known:
        return unchanged
    response = _answer(build, request, limits)
    if response.status != 200:
        return response
    return unchanged if known == "*" else response._replace(headers=response.headers + validators)


def _failures(build: Build) -> list[Finding]:
    from converter.graph.failures import BuildFailures

    return [finding for finding in BuildFailures(build).findings if finding.severity == "error"]


def _answer(build: Build, request: Request, limits: Limits) -> Response:
    if request.path in ENDPOINT:
        return endpoint.answer(build, request, limits)
    if request.failure and request.path != "query":
        raise HttpError(*request.failure)
    # Imported on first use: a worker that only answers queries starts without templates and Markdown.
    page = import_module(f"converter.site.{PAGES.get(request.path, 'resource')}")
    visit = with_prefix_as_path(build, request.visit)
    if hasattr(page, "triples"):
        triples, wanted = page.triples(build, visit), visit.parameters().get("format")
        accept = request.headers.get("accept", "")
        content_type, ending = by_ending(wanted, PAGE_OFFERS) if wanted else negotiate(accept, PAGE_OFFERS)
        if ending != "html":
            return Response(200, content_type, serialize_result(triples, ending))
    return _html(page.show(build, visit))


def _html(view: View) -> Response:
    return Response(view.status, "text/html; charset=utf-8", view.html.encode(errors="replace"))
