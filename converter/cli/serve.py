from typing import Annotated

from typer import Option

from converter.cli.options import Data, Quiet
from converter.cli.output import say


def command(
    host: Annotated[
        str,
        Option(metavar="H", help="The address to listen on. Beyond loopback: $REQS2TTL_TOKEN or --public."),
    ] = "127.0.0.1",
    port: Annotated[
        int, Option(min=0, max=65535, metavar="N", help="The port; 0 takes any free one.")
    ] = 7878,
    timeout: Annotated[float, Option(metavar="SECONDS", help="The time that a query may take.")] = 30,
    max_memory: Annotated[
        int, Option(min=128, metavar="MB", help="The memory that a query may take.")
    ] = 1024,
    max_result: Annotated[int, Option(min=1, metavar="MB", help="The size that a result may have.")] = 200,
    workers: Annotated[
        int | None, Option(min=1, metavar="N", help="Queries at once. Default: two a core, and at least 8.")
    ] = None,
    queue: Annotated[int, Option(min=0, metavar="N", help="Requests that may wait; more get 503.")] = 128,
    url: Annotated[
        str | None, Option(metavar="ADDRESS", help="Where a reverse proxy shows this server.")
    ] = None,
    cors: Annotated[
        list[str] | None, Option(metavar="ORIGIN", help="Let this site's scripts read. Repeatable.")
    ] = None,
    public: Annotated[bool, Option("--public", help="Listen beyond loopback without a token.")] = False,
    data: Data = None,
    quiet: Quiet = False,
) -> None:
    """Serve a read-only SPARQL endpoint, and a page at each IRI.

    Each new build is picked up without a restart.

    \b
    Example:
      reqs2ttl serve --port 7878
    """
    from converter.server.serve import serve

    def announce(address: str) -> None:
        say(f"Serving {address} with SPARQL at {address}sparql", quiet)

    serve(
        data,
        on_ready=announce,
        host=host,
        port=port,
        timeout=timeout,
        max_memory=max_memory,
        max_result=max_result,
        workers=workers,
        queue=queue,
        url=url,
        cors=cors or (),
        public=public,
    )
