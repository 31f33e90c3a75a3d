"""File contents by git's hash of them, read in bulk."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from subprocess import Popen

from converter.model.errors import DamagedCache, InputError
from converter.model.revisions import Contents
from converter.sources.git.process import started_git

MAX_FILE_BYTES = 5_000_000

# So few hashes fit into any pipe, and writing them cannot block while git waits for us to read.
_AT_ONCE = 240


def too_large(limit: int) -> str:
    return f"the file is larger than the limit of {limit // 1_000_000} MB"


@contextmanager
def blob_reader(repository: Path) -> Iterator[Callable[..., Contents]]:
    with ExitStack() as stack:

        @cache
        def process() -> Popen[bytes]:
            return stack.enter_context(started_git(repository, "cat-file", "--batch"))

        def read(blobs: Iterable[str], limit: int = MAX_FILE_BYTES) -> Contents:
            wanted = list(dict.fromkeys(blobs))
            contents: Contents = {}
            for start in range(0, len(wanted), _AT_ONCE):
                contents.update(_ask(process(), wanted[start : start + _AT_ONCE], limit))
            return contents

        yield read


def _ask(process: Popen[bytes], blobs: list[str], limit: int) -> Iterator[tuple[str, bytes | InputError]]:
    assert process.stdin and process.stdout
    try:
        process.stdin.write(("\n".join(blobs) + "\n").encode())
        process.stdin.flush()
    except BrokenPipeError:
        raise DamagedCache("git stopped reading the repository") from None
    for blob in blobs:
        header = process.stdout.readline().split()
        if len(header) != 3:
            raise DamagedCache(f"git cannot read the object {blob}")
        size = int(header[2])
        if size > limit:
            for offset in range(0, size + 1, 1 << 20):
                process.stdout.read(min(1 << 20, size + 1 - offset))
            yield blob, InputError(too_large(limit))
        elif len(data := process.stdout.read(size + 1)) > size:
            yield blob, data[:size]
        else:
            raise DamagedCache(f"git cannot read the object {blob}")
