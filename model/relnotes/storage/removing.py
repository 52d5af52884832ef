"""Remove a folder as far as that is possible."""

import os
import shutil
import stat
from contextlib import suppress
from pathlib import Path


def remove_tree(folder: Path) -> None:
    """Also where git has made files read-only, which on Windows keeps them from being deleted."""
    shutil.rmtree(folder, ignore_errors=True)
    for parent, folders, files in () if folder.is_symlink() else os.walk(folder):
        for path in (Path(parent, name) for name in (".", *folders, *files)):
            with suppress(OSError):
                if not path.is_symlink():
                    path.chmod(stat.S_IRWXU)
    shutil.rmtree(folder, ignore_errors=True)
