"""`build` and `trace` beside StrictDoc's export, and the search for tags beside `git grep`."""

import json
import random
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import converter
from benchmarks import repository
from benchmarks.harness import REQS2TTL, ROOT, Measurement, arguments, measure, peer, report, set_aside

PER_FILE = 100
TAGS_PER_FILE = 20
STRICTDOC_SETTINGS = """from strictdoc.core.project_config import ProjectConfig

def create_config():
    return ProjectConfig(
        project_features=["REQUIREMENT_TO_SOURCE_TRACEABILITY"], include_source_paths=["src/**", "tests/**"]
    )
"""


def write(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)


def commit(folder):
    identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.org", "-c", "gc.auto=0"]
    start = [] if (folder / ".git").exists() else [["init", "-q", "-b", "main"]]
    for command in (*start, ["add", "-A"], ["commit", "-qm", "Edit"]):
        subprocess.run(["git", "-C", folder, *identity, *command], check=True)


def batches(names, size):
    return enumerate(names[start : start + size] for start in range(0, len(names), size))


def code_files(names):
    """Each requirement has one tag in the code and one in the tests, in StrictDoc's own form."""
    return {
        f"{folder}/{start}part{number}.py": "".join(
            f"# @relation({name}, scope=line)\ndef {start}step_{name[4:]}():\n    return 1\n\n\n"
            for name in batch
        )
        for folder, start in (("src", ""), ("tests", "test_"))
        for number, batch in batches(names, TAGS_PER_FILE)
    }


def together(*parts):
    return Measurement(sum(part.seconds for part in parts), max(part.megabytes for part in parts))


def beside_strictdoc(work, size, rng, runs):
    strictdoc = peer("strictdoc", "strictdoc==0.33.0") / "strictdoc"
    texts = {f"REQ-{number:06}": rng.choice(repository.sentences("en")) for number in range(1, size + 1)}
    ours, theirs, data, output = work / "ours", work / "theirs", work / "data", work / "output"

    def write_requirements():
        for number, batch in batches(list(texts), PER_FILE):
            items = "".join(f"- **{name}**: {texts[name]}\n" for name in batch)
            write(ours, {f"requirements/part{number}.md": f"# Part {number}\n\n{items}"})
            items = "".join(f"\n[REQUIREMENT]\nUID: {name}\nSTATEMENT: {texts[name]}\n" for name in batch)
            write(theirs, {f"docs/part{number}.sdoc": f"[DOCUMENT]\nTITLE: Part {number}\n{items}"})
        commit(ours)

    def edit():
        texts["REQ-000001"] += " It is quick."
        write_requirements()

    write(ours, code_files(list(texts)))
    write(theirs, code_files(list(texts)) | {"strictdoc_config.py": STRICTDOC_SETTINGS})
    write_requirements()
    export = [strictdoc, "export", ".", "--formats", "json", "--output-dir", output]
    exported = measure(export, runs=runs, before=lambda: set_aside(output), cwd=theirs)
    assert (output / "json/index.json").read_text().count('"UID": "REQ-') == size

    build = [REQS2TTL, "build", ours.as_uri(), "--pattern", "requirements/*.md", "--data", data]
    trace = [REQS2TTL, "trace", "--data", data, "--format", "json"]
    first = measure(build, runs=runs, before=lambda: set_aside(data))
    traced = measure(trace, runs=runs, stdout=work / "all.json")
    assert [len(each["tags"]) for each in json.loads((work / "all.json").read_text())] == [2] * size
    report("first build and trace", together(first, traced), "StrictDoc", exported, 2)

    edited = measure(build, runs=runs, before=edit)
    assert converter.status(data=data).last_run.written == 2  # the requirement and its document
    one = measure([*trace, "REQ-000001"], runs=runs)
    again = measure(export, runs=runs, before=edit, cwd=theirs)
    report("one edit, build and trace ID", together(edited, one), "StrictDoc anew", exported, 20)
    report("one edit, build and trace ID", together(edited, one), "StrictDoc with its cache", again, 20)


def beside_git_grep(work, size, rng, runs):
    """One file in a hundred has a tag. The scan is what a first build takes longer with it than without."""
    lines = [line for file in sorted(ROOT.glob("converter/html/*.py")) for line in file.open()]
    code, data, settings = work / "code", work / "scanned", work / "reqs2ttl.toml"
    for number in range(size):
        start = rng.randrange(len(lines) - 80)
        text = f"# {number}\n" + "".join(lines[start : start + 80]) + "# REQ-001\n" * (number % 100 == 0)
        write(code, {f"src/part{number // 100}/file{number}.py": text})
    commit(code)
    write(work / "small", {"en/requirements/REQ-001.md": "The door closes.\n"})
    grep = measure(["git", "-C", code, "grep", "-nE", "REQ-[0-9]+"], runs=runs)
    build = [REQS2TTL, "build", "--config", settings, "--data", data]
    settings.write_text('[[requirements]]\nsource = "small"\nlanguage_check = false\n')
    without = measure(build, runs=runs, before=lambda: set_aside(data))
    settings.write_text(settings.read_text() + '[[code]]\nsource = "code"\n')
    scanned = measure(build, runs=runs, before=lambda: set_aside(data))
    assert len(converter.trace("REQ-001", data=data)[0].tags) == len(range(0, size, 100))
    scan = Measurement(scanned.seconds - without.seconds, scanned.megabytes)
    report(f"scan of {size:,} files", scan, "git grep", grep, round(1 / 3, 2))
    report(f"whole first build with {size:,} files", scanned, "git grep", grep, round(1 / 3, 2))


def main():
    options = arguments(__doc__, 10_000).parse_args()
    rng = random.Random(options.seed)
    with TemporaryDirectory() as name:
        beside_strictdoc(Path(name), options.size, rng, options.runs)
        beside_git_grep(Path(name), 10 * options.size, rng, options.runs)


if __name__ == "__main__":
    main()
