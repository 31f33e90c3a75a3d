"""`publish`: replace one named graph of another store with the newest build."""

from dataclasses import dataclass
from hashlib import sha256
from urllib.parse import SplitResult, parse_qs, urlsplit

from pyoxigraph import NamedNode

from converter.graph.build import Build, open_build
from converter.graph.last_build import last_build
from converter.model.credentials import redact
from converter.model.errors import InputError, UsageError
from converter.model.iris import DEFAULT_BASE_IRI, is_loopback
from converter.model.settings.publish import PublishSettings
from converter.store.directory import DataDirectory, DataPath
from converter.store.remote.uploads import load_uploads, publishing_lock, save_uploads


@dataclass(frozen=True)
class PublishReport:
    url: str  # without credentials
    graph: str
    triples: int | None  # None if the store had this build already


def publish(
    url: str,
    graph: str,
    *,
    data: DataPath = None,
    force: bool = False,
    timeout: float = PublishSettings.timeout,
) -> PublishReport:
    """`url` is the store's Graph Store endpoint. Credentials come from the environment."""
    settings = PublishSettings(url=url.strip(), graph=graph.strip(), timeout=timeout)
    typed, graph = _endpoint(settings.url), _graph(settings.graph)
    endpoint = typed._replace(netloc=typed.netloc.rpartition("@")[2])
    directory = DataDirectory.at(data)
    url = redact(endpoint.geturl())
    # What is hidden may be what tells two stores apart.
    hidden = "" if url == endpoint.geturl() else f"#{sha256(ascii(endpoint.query).encode()).hexdigest()[:12]}"
    destination = f"{url}{hidden} {graph}"
    with open_build(directory) as build, publishing_lock(directory):
        if unread := _unread_sources(build, directory):
            raise InputError(
                f"nothing was uploaded, since the graph lacks a source that no build has read yet: "
                f"{redact(', '.join(unread))}. Mend it, or take it out of the settings, and build again."
            )
        if build.base_iri == DEFAULT_BASE_IRI and not is_loopback(endpoint.hostname or ""):
            raise UsageError(
                f"the graph's IRIs start with the default {DEFAULT_BASE_IRI}, which means nothing on "
                f"{endpoint.hostname}. Build with --base-iri, or set base_iri in the settings."
            )
        published = {key: digest for key, digest in load_uploads(directory).items() if redact(key) == key}
        if published.pop(destination, None) == build.digest and not force:
            return PublishReport(url, graph, None)
        # Imported late, since most runs of a scheduled build end above.
        from converter.store.remote import RemoteGraph
        from converter.store.remote.logins import Login

        remote = RemoteGraph(endpoint, graph, timeout, Login.of(typed))
        save_uploads(directory, published)  # after a failure, nobody knows what the store holds
        remote.replace(build.store, directory.private)
        save_uploads(directory, published | {destination: build.digest})
        return PublishReport(url, graph, len(build.store))


def _unread_sources(build: Build, directory: DataDirectory) -> list[str]:
    if (unread := build.unread_sources()) is not None:
        return unread
    sources = last.report.sources if (last := last_build(directory)) else []
    return [each.name or each.source for each in sources if each.failure and not each.units]


def _endpoint(url: str) -> SplitResult:
    try:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError
    except ValueError:
        raise UsageError("the store's URL must be a valid one that starts with http:// or https://") from None
    if parse_qs(parts.query, keep_blank_values=True).keys() & {"graph", "graph-uri", "default"}:
        raise UsageError("leave the graph out of the store's URL; --graph names it")
    if "/repositories/" in parts.path and parts.path.rstrip("/").endswith("/statements"):
        raise UsageError(
            "at /statements, RDF4J and GraphDB would replace the whole repository; "
            "end the URL with /rdf-graphs/service instead"
        )
    return parts


def _graph(iri: str) -> str:
    try:
        return NamedNode(iri).value
    except ValueError as error:
        raise UsageError(f"the graph must be an absolute IRI, which {iri!r} is not: {error}") from None
