"""Who may use a file that replaces or copies another, or lies in the data directory."""

import os
import stat
from contextlib import suppress
from pathlib import Path

AnyPath = str | bytes | os.PathLike[str]


def keep_permissions(descriptor: int, original: Path) -> str | None:
    """Gives a draft the original's owner, group, mode and access list, and names what replacing loses."""
    status = original.stat()
    for owner in (-1, status.st_uid):
        with suppress(OSError):
            os.fchown(descriptor, owner, status.st_gid)
    for name, value in _attributes(original).items():
        with suppress(OSError):
            os.setxattr(descriptor, name, value)
    os.fchmod(descriptor, stat.S_IMODE(status.st_mode))
    draft = os.fstat(descriptor)
    if not os.access(original, os.W_OK):
        return "the file is write-protected"
    if status.st_nlink > 1:
        return f"the file has {status.st_nlink} hard links, and the others would keep the old content"
    if (draft.st_uid, draft.st_gid) != (status.st_uid, status.st_gid):
        return "the file would get another owner or group; run the command as its owner, or as root"
    return None


def copy_permissions(copy: int | Path, original: Path) -> None:
    """The copy is ours, and open to nobody else who may not read the original."""
    status = original.stat()
    mode = status.st_mode & 0o777
    if isinstance(copy, Path) and copy.is_dir():
        mode |= 0o700 | (mode & 0o044) >> 2 | copy.stat().st_mode & stat.S_ISGID
    with suppress(OSError):
        os.chown(copy, -1, status.st_gid)
    # With an access list, the group's bits are only the most that any entry gets.
    if os.stat(copy).st_gid != status.st_gid or "system.posix_acl_access" in _attributes(original):
        mode &= ~0o070 | (mode & 0o007) << 3
    os.chmod(copy, mode)


def start_like(path: Path, original: Path | None) -> None:
    """Makes a missing file for results, empty, and closed to whoever may not read their source."""
    if original and not path.exists() and (mode := original.stat().st_mode & 0o666) & 0o044 != 0o044:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode & 0o660 | 0o600)
        with suppress(OSError):
            os.chown(path, -1, original.stat().st_gid)
        if path.stat().st_gid != original.stat().st_gid:
            path.chmod(0o600)


def _attributes(path: Path) -> dict[str, bytes]:
    try:
        return {name: os.getxattr(path, name) for name in os.listxattr(path)}
    except (OSError, AttributeError):  # not every system has them
        return {}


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
