"""What a build writes takes the owner, group and permissions of its folder, whoever runs the build."""

import os
import stat
from contextlib import suppress

AnyPath = str | bytes | os.PathLike[str]


def conform(path: AnyPath, like: os.stat_result, status: os.stat_result | None = None) -> None:
    """As far as this user may: only root gives files away, and only their owner changes their mode."""
    with suppress(OSError):
        status = status or os.lstat(path)
        mode = like.st_mode & (0o2775 if stat.S_ISDIR(status.st_mode) else 0o664)
        owner = like.st_uid if os.geteuid() == 0 else status.st_uid
        if (owner, like.st_gid) != (status.st_uid, status.st_gid):
            try:
                os.lchown(path, owner, like.st_gid)
            except OSError:
                mode = mode & 0o707 | (mode & 0o007) << 3  # another group gets what everyone gets
        if mode != stat.S_IMODE(status.st_mode) and not stat.S_ISLNK(status.st_mode):
            os.chmod(path, mode)


def inherit(path: AnyPath) -> None:
    """For a file, or a folder with all that it holds."""
    with suppress(FileNotFoundError):
        like = os.stat(os.path.dirname(path))
        conform(path, like)
        for folder, folders, files in os.walk(os.fsencode(path)) if not os.path.islink(path) else ():
            for name in folders + files:
                conform(os.path.join(folder, name), like)


def make_folder(path: AnyPath) -> None:
    """With its parents. One that exists stays as it is."""
    if not os.path.isdir(path):
        make_folder(os.path.dirname(path))
        os.makedirs(path, exist_ok=True)
        inherit(path)
