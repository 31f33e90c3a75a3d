"""/sparql: the query operation of the SPARQL 1.1 Protocol, and the service description."""

from pyoxigraph import Literal, NamedNode, QueryTriples, RdfFormat, Variable, parse

from converter.graph.build import Build
from converter.graph.bundled import bind_all
from converter.graph.formats import RDF_FORMATS, RESULT_FORMATS
from converter.graph.sparql import run_query
from converter.model.errors import UsageError
from converter.model.iris import url_node
from converter.server.messages import Request, Response, redirect
from converter.server.negotiation import HTML, RDF_OFFERS, RESULT_OFFERS, by_ending, negotiate
from converter.server.options import Limits
from converter.server.serializing import as_spreadsheet, serialize_result
from converter.site.visit import HttpError, decode_form

_READ_ONLY = "This endpoint is read-only: only a build changes the graph."

_DESCRIPTION = """
@prefix sd: <http://www.w3.org/ns/sparql-service-description#> .
{endpoint} a sd:Service ;
    sd:endpoint {endpoint} ;
    sd:supportedLanguage sd:SPARQL11Query ;
    sd:resultFormat {formats} ;
    sd:defaultDataset [ a sd:Dataset ; sd:defaultGraph [ a sd:Graph ] ] .
"""


def answer(build: Build, request: Request, limits: Limits) -> Response:
    parameters: dict[str, list[str]] = {}
    for name, value in (*decode_form(request.query_string), *_posted_parameters(request)):
        parameters.setdefault(name, []).append(value)
    if "update" in parameters:
        raise HttpError(403, _READ_ONLY)
    queries = parameters.get("query", [])
    if not queries and request.method != "POST":
        return _describe_service(request)
    if len(queries) != 1:
        raise HttpError(400, f"A request needs exactly one query, and this one has {len(queries)}.")

    result = run_query(
        build,
        queries[0],
        default_graphs=_graphs(parameters, "default-graph-uri"),
        named_graphs=_graphs(parameters, "named-graph-uri"),
        substitutions=_substitutions(parameters),
    )
    offers = RDF_OFFERS if isinstance(result, QueryTriples) else RESULT_OFFERS
    download = parameters.get("download", [""])[0]
    accept = request.headers.get("accept", "")
    content_type, ending = by_ending(download, offers) if download else negotiate(accept, offers)
    body = serialize_result(result, ending, limits.result_megabytes)
    if not download:
        return Response(200, content_type, body)
    attachment = ("content-disposition", f'attachment; filename="result.{ending}"')
    return Response(200, content_type, as_spreadsheet(body) if ending == "csv" else body, (attachment,))


def _posted_parameters(request: Request) -> list[tuple[str, str]]:
    if request.method != "POST":
        return []
    media_type, _, rest = request.headers.get("content-type", "").lower().partition(";")
    charset = rest.partition("charset=")[2].partition(";")[0].strip('" ')
    if charset not in ("", "utf-8", "utf8", "us-ascii"):
        raise HttpError(415, "A query must be sent in UTF-8.")
    match media_type.strip():
        case "application/x-www-form-urlencoded":
            return decode_form(request.body)
        case "application/sparql-query":
            return [("query", request.body.decode(errors="surrogateescape"))]
        case "application/sparql-update":
            raise HttpError(403, _READ_ONLY)
    raise HttpError(415, "Send the query as application/sparql-query or application/x-www-form-urlencoded.")


def _graphs(parameters: dict[str, list[str]], name: str) -> list[NamedNode]:
    try:
        # Query forms send the field even when it is empty.
        return [NamedNode(iri) for iri in parameters.get(name, ()) if iri]
    except ValueError as error:
        raise HttpError(400, f"{name} is not an absolute IRI: {error}") from None


def _substitutions(parameters: dict[str, list[str]]) -> dict[Variable, Literal]:
    """`$name=text` binds ?name to a string, which so never has to be pasted into a query."""
    try:
        return bind_all({name[1:]: given[0] for name, given in parameters.items() if name[:1] == "$"})
    except UsageError:
        raise HttpError(400, "A parameter that starts with $ must name a variable.") from None


def _describe_service(request: Request) -> Response:
    content_type, ending = negotiate(request.headers.get("accept", ""), (*RDF_OFFERS, (HTML, "html")))
    if ending == "html":
        return redirect(f"{request.visit.root}query")
    scheme = "https" if request.headers.get("x-forwarded-proto") == "https" else "http"
    root = request.public_url or f"{scheme}://{request.headers.get('host', 'localhost')}{request.mount}"
    if not (address := url_node(f"{root.rstrip('/')}/sparql")):
        raise HttpError(400, "The Host header is not valid.")
    formats = [form.iri for form in RESULT_FORMATS.values()] + [form.iri for form in RDF_FORMATS.values()]
    turtle = _DESCRIPTION.format(endpoint=address, formats=", ".join(f"<{iri}>" for iri in formats))
    triples = (quad.triple for quad in parse(turtle, RdfFormat.TURTLE))
    return Response(200, content_type, serialize_result(triples, ending))
