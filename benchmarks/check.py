"""`check`, with the bundled shapes, beside Doorstop's validation; then its growth to 50 times the size."""

import json
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.harness import REQS2TTL, arguments, measure, peer, report
from benchmarks.repository import generate, push, write_doorstop

TARGET = 3
GROWTH_LIMIT = 12  # for ten times the input
# Doorstop only reads, as `check` does. By default it would also rewrite every item, which takes longer.
DOORSTOP_OPTIONS = ("--no-reformat", "--no-review-check", "--no-suspect-check")
PLANTED = {"en/requirements/req000000.md": "The system follows [this](req999999.md).\n"}


def build_and_check(folder, size, seed, runs):
    """The files, and the measurements of their build and their check."""
    folder.mkdir()
    files = generate(folder / "repository.git", size, seed)
    push(folder / "repository.git", PLANTED)
    data = ["--data", folder / "data"]
    build = measure([REQS2TTL, "build", folder / "repository.git", *data])
    check = measure(
        [REQS2TTL, "check", "--format", "json", *data], runs=runs, stdout=folder / "found.json", exit_code=1
    )
    found = Counter(finding["code"] for finding in json.loads((folder / "found.json").read_text()))
    if [found[code] for code in ("dangling-link", "orphan", "missing-translation", "shape")] != [1, 1, 1, 0]:
        sys.exit(f"check did not find just the planted faults: {dict(found)}")
    return files, build, check


def validate_with_doorstop(folder, files):
    write_doorstop(folder, files)
    last = max((folder / "de").glob("DE*.md"))
    last.write_text(last.read_text().replace("- EN", "- EN9"))
    doorstop = peer("doorstop", "doorstop==3.2") / "doorstop"
    # The broken link makes it exit with 1, which shows that it came to the last item.
    return measure([doorstop, *DOORSTOP_OPTIONS], cwd=folder, exit_code=1)


def main():
    parser = arguments(__doc__, size=2000)
    parser.add_argument("--no-growth", action="store_true", help="only the comparison with Doorstop")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        files, build, check = build_and_check(home / "ours", options.size, options.seed, options.runs)
        theirs = validate_with_doorstop(home / "theirs", files)
        report(f"check, {options.size:,} requirements", check, "Doorstop", theirs, TARGET)
        both = build.seconds + check.seconds
        print(f"with the first build before it: {both:.2f} s; {theirs.seconds / both:.2f}×", flush=True)
        if options.no_growth:
            return
        seconds = []
        for size in (5 * options.size, 50 * options.size):
            _, _, check = build_and_check(home / str(size), size, options.seed, runs=1)
            print(
                f"check, {size:,} requirements: {check.seconds:.2f} s, {check.megabytes:.0f} MB", flush=True
            )
            seconds.append(check.seconds)
        growth = seconds[1] / seconds[0]
        verdict = "met" if growth <= GROWTH_LIMIT else "MISSED"
        print(f"ten times the input takes {growth:.1f}× as long (at most {GROWTH_LIMIT}×: {verdict})")


if __name__ == "__main__":
    main()
