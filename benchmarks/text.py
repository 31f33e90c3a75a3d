"""The CPU time and word F1 of `html text` beside trafilatura, on real pages.

The model was trained on these pages, so its F1 here flatters it: `training.main_text` cross-validates it.
"""

import os
import statistics
import tempfile
from pathlib import Path

from benchmarks.harness import REQS2TTL, ROOT, arguments, measure, peer
from benchmarks.html_peers import scripts
from training.pages import CORPORA, f1, read_pages

REAL = ROOT.parent / "shared" / "real"
FULL_SIZE = 832
TARGET = 3


def cpu_seconds(command, runs):
    """Of the whole process, with its start."""
    before = os.times()
    measure(command, runs=runs)
    after = os.times()
    return (
        after.children_user + after.children_system - before.children_user - before.children_system
    ) / runs


def compare(work, pages, runs):
    for folder in ("pages", "trafilatura"):
        (work / folder).mkdir()
    for page in pages:
        (work / "pages" / f"{page.name}.html").write_text(page.html)
    python = peer("trafilatura", "trafilatura==2.4.0") / "python"
    ours = [REQS2TTL, "html", "text", work / "pages", "--jobs", 1, "--output", work / "reqs2ttl"]
    theirs = [python, scripts.__file__, "text", work / "pages", work / "trafilatura"]
    ours, theirs = (cpu_seconds(command, runs) / len(pages) * 1000 for command in (ours, theirs))
    print(
        f"CPU a page, on {len(pages)}: reqs2ttl {ours:.1f} ms; trafilatura {theirs:.1f} ms; "
        f"{theirs / ours:.2f}× (target {TARGET}×: {'met' if theirs / ours >= TARGET else 'MISSED'})"
    )
    for corpus in CORPORA:
        for tool in ("reqs2ttl", "trafilatura"):
            scores = [
                f1((work / tool / f"{page.name}_html_body_extraction.md").read_text(), page.text)
                for page in pages
                if page.corpus == corpus
            ]
            if scores:
                print(f"word F1 of {tool} on {len(scores)} pages of {corpus}: {statistics.mean(scores):.3f}")


def main():
    options = arguments(__doc__, FULL_SIZE).parse_args()
    if not REAL.is_dir():
        print(f"text: skipped, since the pages are not in {REAL}")
        return
    pages = list(read_pages(REAL))[:: max(FULL_SIZE // options.size, 1)]
    with tempfile.TemporaryDirectory() as work:
        compare(Path(work), pages, options.runs)


if __name__ == "__main__":
    main()
