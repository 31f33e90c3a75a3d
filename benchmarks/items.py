"""Bilingual requirements as table rows, a hundred in a file, beside `doorstop export` of the same texts."""

import csv
import random
from pathlib import Path
from tempfile import TemporaryDirectory

import converter
from benchmarks import repository
from benchmarks.harness import REQS2TTL, arguments, measure, peer, report, set_aside

HEADERS = {"en": "| ID | Requirement | Level |", "de": "| ID | Anforderung | Stufe |"}
FILES = 100


def chapter(texts, language, number):
    """The path and text of one of a language's files."""
    count = FILES // len(HEADERS)
    rows = range(len(texts[language]) * number // count, len(texts[language]) * (number + 1) // count)
    lines = (f"| **REQ-{row + 1:06}** | {texts[language][row]} | {row % 3 + 1} |\n" for row in rows)
    text = f"# {number + 1}\n\n{HEADERS[language]}\n|---|---|---|\n" + "".join(lines)
    return f"{language}/requirements/chapter-{number + 1}.md", text


def main():
    options = arguments(__doc__, 10_000).parse_args()
    doorstop = peer("doorstop", "doorstop==3.2") / "doorstop"
    rng, count = random.Random(options.seed), FILES // len(HEADERS)
    texts = {language: rng.choices(repository.sentences(language), k=options.size) for language in HEADERS}
    with TemporaryDirectory() as name:
        work = Path(name)
        remote, data = work / "remote.git", work / "data"
        repository.create(
            remote, dict(chapter(texts, language, n) for language in HEADERS for n in range(count))
        )
        repository.write_doorstop(
            work / "doorstop",
            {
                f"{language}/requirements/req{number:06}.md": text
                for language, own in texts.items()
                for number, text in enumerate(own, 1)
            },
        )
        export = measure(
            [doorstop, "export", "all", work / "csv", "--csv"], runs=options.runs, cwd=work / "doorstop"
        )
        rows = [row for file in (work / "csv").iterdir() for row in csv.DictReader(file.open())]
        assert sum(bool(row["text"]) for row in rows) == 2 * options.size

        def edit_a_row():
            number = rng.randrange(count)
            texts["en"][options.size * number // count] += " Always."
            repository.push(remote, dict([chapter(texts, "en", number)]))

        command = [REQS2TTL, "build", remote.as_uri(), "--data", data]
        first = measure(command, runs=options.runs, before=lambda: set_aside(data))
        assert len(list(data.glob("ttl/*.ttl"))) == options.size
        edited = measure(command, runs=2 * options.runs + 1, before=edit_a_row)
        assert converter.status(data=data).last_run.written == 2  # the requirement and its document
        report("first build", first, "Doorstop", export, 2)
        verdict = "met" if first.megabytes < 500 else "MISSED"
        print(f"first build: {first.megabytes:.0f} MB (target 500: {verdict})")
        report("one row edited", edited, "Doorstop", export, 8)
        report("nothing changed", measure(command, runs=2 * options.runs + 1), "Doorstop", export, 15)


if __name__ == "__main__":
    main()
