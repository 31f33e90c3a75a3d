from typing import Annotated

import typer
from typer import Argument, Option

from converter.cli.options import Config, Data, Exclude, IdFrom, Jobs, Languages, Pattern, Quiet, Scheduler
from converter.cli.output import count, print_error, progress_bar, say


def command(
    source: Annotated[
        str | None,
        Argument(
            metavar="[SOURCE]",
            help="A git URL, bundle, bare repository, folder or ReqIF file. Default: ./reqs2ttl.toml.",
        ),
    ] = None,
    ref: Annotated[
        str | None, Option("--ref", metavar="REF", help="The branch, tag or commit to read.")
    ] = None,
    pattern: Pattern = None,
    exclude: Exclude = None,
    languages: Languages = None,
    id_from: IdFrom = None,
    base_iri: Annotated[
        str | None, Option("--base-iri", metavar="IRI", help="What every IRI starts with.")
    ] = None,
    config: Config = None,
    full: Annotated[bool, Option("--full", help="Convert everything again, and make a new store.")] = False,
    replace: Annotated[
        bool, Option("--replace", help="Drop the sources, base IRI or excludes that are not given again.")
    ] = False,
    data: Data = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    quiet: Quiet = False,
) -> None:
    """Convert the sources into .ttl files and a SPARQL store.

    Only what changed is redone. Readers see the whole old build or the whole new one, and what cannot be
    read keeps its last triples.

    \b
    Example:
      reqs2ttl build https://github.com/acme/requirements.git
    """
    from converter.cli.summary import source_line
    from converter.jobs.build.run import build
    from converter.model.iris import DEFAULT_BASE_IRI
    from converter.store.directory import DataDirectory

    with progress_bar("Building", quiet) as progress:
        report = build(
            source,
            data=data,
            config=config,
            ref=ref,
            pattern=pattern or (),
            exclude=exclude or (),
            languages=languages or (),
            id_from=id_from and id_from.value,
            base_iri=base_iri,
            jobs=jobs,
            scheduler=scheduler,
            full=full,
            replace=replace,
            check=False,
            progress=progress,
        )
    for finding in report.findings:
        say(finding, quiet or finding.severity == "error")
    for each in report.sources:
        say(source_line(each), quiet or not (each.units or not each.failure))
    restored = f", {report.restored:,} restored" if report.restored else ""
    say(
        f"{count(report.written, '.ttl file')} written, {report.removed:,} removed{restored} "
        f"in {DataDirectory.at(data).root} ({report.seconds:.1f} s)",
        quiet,
    )
    if report.ok and report.base_iri == DEFAULT_BASE_IRI:
        say(f"IRIs start with {DEFAULT_BASE_IRI}. Set --base-iri before you share them.", quiet)
    for failure in report.failures():
        print_error(failure)
    raise typer.Exit(report.exit_code or 0)
