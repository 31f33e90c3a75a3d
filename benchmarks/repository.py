"""A generated bilingual requirements repository with a history, and the same texts as Doorstop items."""

import random
import re
import subprocess
import tarfile
from functools import cache

from benchmarks.harness import ROOT

HOME = "https://github.com/acme/requirements"
LANGUAGES = ("en", "de")


@cache
def sentences(language):
    """People's sentences, from the real inputs where they are at hand, else those of the samples."""
    texts = [file.read_text() for file in sorted((ROOT / "samples/requirements" / language).rglob("*.md"))]
    for archive in sorted((ROOT.parent / "shared/real").glob("[ct]*.tar.xz")):
        with tarfile.open(archive) as files:
            wanted = (file for file in files if f"/content/{language}/" in file.name and file.isfile())
            texts += [files.extractfile(file).read().decode() for file in wanted]
    plain = re.sub(r"\[([^\]]*)\]\([^)]*\)|[*`]", r"\1", "\n".join(texts))
    found = {sentence.strip() for sentence in re.split(r"(?<=[.!?]) +|\n", plain)}
    return sorted(sentence for sentence in found if re.fullmatch(r"[A-ZÄÖÜ][^<>{}|\[\]]{24,120}\.", sentence))


def markdown(rng, language, identifier):
    """Shaped like the real repository's: a self-link and a title, often with some points below."""
    choose = sentences(language)
    link = f"{HOME}/blob/main/{language}/requirements/{identifier}.md"
    points = [f"  * {rng.choice(choose)}\n" for _ in range(rng.choice([0, 0, 0, 1, 1, 2]))]
    return f"* [{identifier}]({link}) {rng.choice(choose)}\n" + "".join(points)


def generate(folder, size, seed=1, commits=None):
    """Makes the bare repository `folder`, and gives the files at its tip.

    Half the commits add requirements, the others edit a few. One text in fifty lies in the wrong language's
    folder, and a document includes each hundred requirements.
    """
    rng = random.Random(seed)
    commits = commits or max(2, min(size // 20, 500))
    identifiers = [f"req{number:06}" for number in range(1, size + 1)]
    growing = min(commits // 2, size)
    kinds = ["add", *rng.sample(["add"] * (growing - 1) + ["edit"] * (commits - growing), commits - 1)]
    batches = (identifiers[size * n // growing : size * (n + 1) // growing] for n in range(growing))
    subprocess.run(["git", "init", "--quiet", "--bare", "--initial-branch=main", folder], check=True)
    files, added, stream = {}, [], []
    for number, kind in enumerate(kinds):
        if kind == "add":
            batch = next(batches)
            added += batch
            touched = [(language, identifier) for identifier in batch for language in LANGUAGES]
        else:
            touched = [(rng.choice(LANGUAGES), rng.choice(added)) for _ in range(rng.randint(1, 7))]
        changes = {
            f"{language}/requirements/{identifier}.md": markdown(
                rng, "de" if language == "en" and rng.random() < 0.04 else language, identifier
            ).replace("/de/", f"/{language}/")
            for language, identifier in touched
        }
        if number == commits - 1:
            for start in range(0, size, 100):
                tags = (
                    f'{{% include "../requirements/{name}.md" %}}\n'
                    for name in identifiers[start : start + 100]
                )
                changes[f"en/documents/part{start}.md"] = f"# Part {start}\n\n" + "".join(tags)
        files |= changes
        stream.append(_commit(changes, 1_600_000_000 + 3600 * number))
    _import(folder, b"".join(stream))
    subprocess.run(["git", "-C", folder, "gc", "--quiet"], check=True)
    return files


def create(folder, *commits):
    """A bare repository. Each commit is the files that it writes."""
    subprocess.run(["git", "init", "--quiet", "--bare", "--initial-branch=main", folder], check=True)
    _import(folder, b"".join(_commit(files, 1_600_000_000 + 3600 * n) for n, files in enumerate(commits)))


def push(folder, changes):
    """One more commit."""
    _import(folder, _commit(changes, 1_800_000_000, "from refs/heads/main^0\n"))


def write_doorstop(folder, files):
    """One Doorstop document a language, in a git repository as Doorstop demands."""
    subprocess.run(["git", "init", "--quiet", folder], check=True)
    for language in LANGUAGES:
        (folder / language).mkdir()
        parent = "" if language == "en" else "  parent: EN\n"
        (folder / language / ".doorstop.yml").write_text(
            f"settings:\n  digits: 6\n  itemformat: markdown\n  sep: ''\n"
            f"{parent}  prefix: {language.upper()}\n"
        )
    for path, text in files.items():
        if match := re.fullmatch(r"(\w+)/requirements/req(\d+)\.md", path):
            language, number = match.groups()
            links = "[]" if language == "en" else f"\n- EN{number}: null"
            front = f"active: true\nderived: false\nlevel: {int(number)}\nlinks: {links}"
            item = folder / language / f"{language.upper()}{number}.md"
            item.write_text(f"---\n{front}\nnormative: true\nref: ''\nreviewed: null\n---\n\n{text}")


def _commit(changes, time, parent=""):
    head = f"commit refs/heads/main\ncommitter test <test@example.org> {time} +0000\ndata 0\n{parent}"
    contents = {path.encode(): text.encode() for path, text in changes.items()}
    return head.encode() + b"".join(
        b"M 100644 inline %b\ndata %d\n%b\n" % (path, len(data), data) for path, data in contents.items()
    )


def _import(folder, stream):
    subprocess.run(["git", "-C", folder, "fast-import", "--quiet"], input=stream, check=True)
