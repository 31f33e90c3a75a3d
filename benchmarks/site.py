"""`site` beside `doorstop publish all`, on the same texts.

First both read one Doorstop tree of --size items, half of them linked to a parent. Then ours has --size
requirements in two languages, and Doorstop a document for each language.
"""

import random
import re
import subprocess

from benchmarks import repository
from benchmarks.harness import REQS2TTL, measure, peer, report, run_jobs, set_aside


def texts(size, seed):
    generator = random.Random(seed)
    return {
        f"{language}/requirements/req{number:06}.md": f"{text}\n"
        for language in repository.LANGUAGES
        for number, text in enumerate(generator.choices(repository.sentences(language), k=size), 1)
    }


def compare(job, work, source, items, options):
    doorstop = peer("doorstop", "doorstop==3.2") / "doorstop"
    theirs, ours, data = work / "published", work / "site", work / "data"
    command = [doorstop, "publish", "all", theirs]
    published = measure(command, runs=options.runs, before=lambda: set_aside(theirs), cwd=work / "doorstop")
    pages = "".join(page.read_text() for page in theirs.glob("documents/*.html"))
    assert len(set(re.findall(r'id="((?:EN|DE)\d+)"', pages))) == items

    command = [REQS2TTL, "build", source, "--data", data]
    build = measure(command, runs=options.runs, before=lambda: set_aside(data))
    command = [REQS2TTL, "site", ours, "--data", data]
    first = measure(command, runs=options.runs, before=lambda: set_aside(ours))
    assert len(list(ours.glob("requirement/*/index.html"))) == options.size
    report(job, first, "Doorstop", published, 2)
    report(f"{job}, nothing changed", measure(command, runs=options.runs), "Doorstop", published, 2)
    print(f"  the first build before it: {build.seconds:.2f} s")


def same_tree(work, options):
    repository.write_doorstop(work / "doorstop", texts(options.size // 2, options.seed))
    git = ["git", "-C", work / "doorstop", "-c", "user.name=test", "-c", "user.email=test@example.org"]
    subprocess.run([*git, "add", "."], check=True)
    subprocess.run([*git, "commit", "--quiet", "--message", "Add the items"], check=True)
    compare("a Doorstop tree", work, work / "doorstop", options.size, options)


def two_languages(work, options):
    files = texts(options.size, options.seed)
    repository.create(work / "remote.git", files)
    repository.write_doorstop(work / "doorstop", files)
    compare("two languages", work, (work / "remote.git").as_uri(), len(files), options)


if __name__ == "__main__":
    run_jobs(__doc__, 2000, same_tree, two_languages)
