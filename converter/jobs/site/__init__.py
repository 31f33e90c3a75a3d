"""`site`: the pages of `serve` as static files."""

import os
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from converter.graph.build import open_build
from converter.graph.lookups import has_any
from converter.graph.selection import OPTIONAL_KINDS, Selection
from converter.jobs.site.crawl import Crawler
from converter.jobs.site.folder import site_folder
from converter.jobs.site.layout import SiteLayout
from converter.jobs.workers import Workers
from converter.model.errors import UsageError
from converter.model.findings import Finding
from converter.store.directory import DataDirectory, DataPath


@dataclass(frozen=True)
class SiteReport:
    start_page: Path
    written: int  # files, as are the next two
    unchanged: int
    removed: int
    left_out: list[str]  # of "html" and "xml": what the build has, and the site has not
    findings: list[Finding]


def write_site(
    folder: str | os.PathLike[str],
    *,
    include: Collection[str] = (),
    jobs: int | None = None,
    data: DataPath = None,
) -> SiteReport:
    """The newest build as a static site. `include` adds "html" pages or "xml" records, which stay out."""
    included = {include} if isinstance(include, str) else set(include)
    if unknown := included - OPTIONAL_KINDS.keys():
        raise UsageError(f"--include takes {' or '.join(OPTIONAL_KINDS)}, not {min(unknown)!r}")
    with open_build(DataDirectory.at(data)) as whole:
        others = [kind for kind in OPTIONAL_KINDS if kind not in included]
        left_out = [kind for kind in others if any(has_any(whole, each) for each in OPTIONAL_KINDS[kind])]
        build = Selection(whole, left_out=others)
        layout = SiteLayout(build)
        with site_folder(Path(folder).absolute()) as target:
            files = Crawler(build, layout, target).stage_all(Workers(jobs))
            removed, kept = target.install(files)
    written = sum(file.is_staged for file in files)
    return SiteReport(
        start_page=target.root / "index.html",
        written=written,
        unchanged=len(files) - written,
        removed=removed,
        left_out=left_out,
        findings=[*layout.findings, *kept],
    )
