"""What the checkout in the current folder offers: its bump, its outdated packages, and its locked versions."""

import os
import pickle
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from relnotes import processes

Package = tuple[str, str]  # an ecosystem and a name


class Checkout(NamedTuple):
    """A git repository that holds lockfiles."""

    root: str
    base_branch: str | None  # the branch that the current one has left, if it has commits of its own
    locked: dict[Package, str]


def repository_root() -> str | None:
    with suppress(OSError):
        here = Path.cwd().resolve()
        return next((str(folder) for folder in (here, *here.parents) if os.path.lexists(folder / ".git")), None)
    return None


def read_checkout(packages: Sequence[Package] = ()) -> Checkout | None:
    """None outside a program's checkout. It runs git, and reads the lockfiles if packages are given."""
    if not (root := repository_root()):
        return None
    from relnotes.bump.checkout import base_branch, has_lockfiles, locked_version

    if not has_lockfiles():
        return None
    return Checkout(root, base_branch(), {one: version for one in packages if (version := locked_version(*one))})


def read_checkout_later(packages: Sequence[Package], report: Callable[[Checkout | None], object]) -> None:
    """Read it in a child process, so that no key waits. `report` is called from another thread."""

    def ask() -> None:
        with suppress(OSError, EOFError, pickle.UnpicklingError), processes.start(__name__, "serve") as child:
            assert child.stdout
            processes.send(child, list(packages))
            report(pickle.load(child.stdout))

    if repository_root():
        threading.Thread(target=ask, daemon=True).start()


def serve() -> None:
    """The child's side."""
    from relnotes.loading.load import stop_commands

    processes.give_way()
    for packages in processes.tasks(before_exit=stop_commands):
        pickle.dump(read_checkout(packages), sys.stdout.buffer)
        sys.stdout.buffer.flush()
