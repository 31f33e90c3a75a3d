"""Finding files by their words, and by what changed, without reading the others into Python."""

import codecs
from collections.abc import Iterable

from converter.model.errors import EnvironmentFailure
from converter.sources.git.process import GitError, git, started_git
from converter.sources.git.trees import CommitTree, Tree

# Git finds no word in UTF-16, so a file with its byte order mark is always listed.
_UTF_16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def is_tracked(tree: Tree) -> bool:
    """False for a folder that no commit knows, even inside a clone."""
    if isinstance(tree, CommitTree) or not (tree.commit and tree.prefix):
        return bool(tree.commit)
    return bool(git(tree.folder, "ls-tree", tree.commit))


def files_holding(
    tree: Tree, words: Iterable[str], only: list[str] | None, skipped_endings: tuple[str, ...]
) -> list[str]:
    """The files with any of these words, in any case. In a clone, only tracked ones."""
    if isinstance(tree, CommitTree):
        if tree.partial:
            tree.partial.fetch_files(str(tree.commit), skipped_endings)
        place, start = [str(tree.commit)], len(f"{tree.commit}:")
    else:
        place, start = [] if is_tracked(tree) else ["--no-index", "--exclude-standard"], 0
    options = ["-lziF", "--no-color", "--no-recurse-submodules", "-f", "-"]
    if only:
        arguments = ["grep", *options, *place, "--", *only]
    else:
        skipped = (f":(exclude)*{ending}" for ending in skipped_endings)
        arguments = ["--no-literal-pathspecs", "grep", *options, *place, "--", *skipped]
    with started_git(tree.folder, *arguments, config={"grep.fullName": "false"}) as process:
        output, errors = process.communicate(b"\n".join([*(word.encode() for word in words), *_UTF_16_MARKS]))
    # Git goes on after a file that it cannot read, which would then look free of tags.
    if process.returncode > 1 or b"error:" in errors:
        raise EnvironmentFailure("git: " + " ".join(errors.decode(errors="replace").split())[:500])
    return [path[start:] for path in output.decode(errors="replace").split("\0")[:-1]]


def changed_since(tree: Tree, commit: str) -> set[str] | None:
    """The tracked files that may differ from those of `commit`. None if that commit is gone."""
    if isinstance(tree, CommitTree) and commit == tree.commit:
        return set()
    command = (
        ["diff-tree", "-r", commit, str(tree.commit)]
        if isinstance(tree, CommitTree)
        else ["diff-index", commit]
    )
    try:
        listing = git(tree.folder, *command, "-z", "--name-only", "--no-renames", "--relative", "--")
    except GitError:
        return None
    return set(listing.split("\0")[:-1])
