"""`reqs2ttl publish`"""

from typing import Annotated

from typer import Argument, Option

from converter.cli.options import Data, Quiet
from converter.cli.output import count, say
from converter.model.settings.publish import PublishSettings


def command(
    url: Annotated[str, Argument(metavar="URL", help="The store's Graph Store Protocol endpoint.")],
    graph: Annotated[str, Option("--graph", metavar="IRI", help="The named graph to replace.")],
    data: Data = None,
    force: Annotated[bool, Option("--force", help="Upload even what is published already.")] = False,
    timeout: Annotated[
        float, Option(metavar="SECONDS", help="How long the store may stay silent.")
    ] = PublishSettings.timeout,
    quiet: Quiet = False,
) -> None:
    """Replace one named graph of another store with the newest build.

    Credentials come from REQS2TTL_PUBLISH_USER and REQS2TTL_PUBLISH_PASSWORD (Basic or Digest), or from
    REQS2TTL_PUBLISH_TOKEN (bearer).

    \b
    Example:
      reqs2ttl publish https://store.example.org/data --graph https://reqs.example.org/graph
    """
    from converter.jobs.publish import publish

    report = publish(url, graph, data=data, force=force, timeout=timeout)
    if report.triples is None:
        say(f"This build is already published as <{report.graph}> at {report.url}", quiet)
    else:
        say(f"Published {count(report.triples, 'triple')} as <{report.graph}> at {report.url}", quiet)
