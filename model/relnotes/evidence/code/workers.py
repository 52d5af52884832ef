"""Trace source files on all cores, once there are enough of them to pay for starting processes."""

import pickle
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from relnotes import processes
from relnotes.evidence.code.libraries import language_of
from relnotes.evidence.code.uses import Brief, Traced

BYTES_TRACED_ALONE = 1_000_000  # about 0.3 s of work, which is what a process costs
_MOST_WORKERS = 4  # more would wait for the process that reads the files and takes the results
_TASKS_PER_WORKER = 32  # enough that one long file does not leave the other workers idle


class Task(NamedTuple):
    file: str
    data: bytes
    brief: Brief


class Workers:
    """Results come back in the order of their tasks, so that a run can be repeated."""

    def __init__(self) -> None:
        self._bytes_given = 0
        self._children: deque[processes.Child] = deque()
        self._waiting: deque[tuple[Task, processes.Child | None]] = deque()

    def __len__(self) -> int:
        return len(self._waiting)

    @property
    def is_full(self) -> bool:
        return len(self._waiting) > _TASKS_PER_WORKER * len(self._children)

    def trace(self, tasks: Iterable[Task]) -> Iterator[tuple[str, Traced | None]]:
        for task in tasks:
            self.give(task)
            if self.is_full:
                yield self.take()
        while self:
            yield self.take()

    def give(self, task: Task) -> None:
        if self._bytes_given <= BYTES_TRACED_ALONE < self._bytes_given + len(task.data):
            self._start()
        self._bytes_given += len(task.data)
        self._children.rotate()
        if child := next(iter(self._children), None):
            processes.send(child, task)
        self._waiting.append((task, child))

    def take(self) -> tuple[str, Traced | None]:
        """The oldest task's file and its result. If its worker has died, the task is done here."""
        task, child = self._waiting.popleft()
        if child and child.stdout:
            with suppress(OSError, EOFError, pickle.UnpicklingError):
                return task.file, pickle.load(child.stdout)
        return task.file, _trace(task)

    def close(self) -> None:
        while self._children:
            with suppress(OSError), self._children.pop() as child:
                child.kill()

    def _start(self) -> None:
        count = min(processes.cores(), _MOST_WORKERS)
        with suppress(OSError):  # the work is then done here
            self._children.extend(processes.start(__name__, "work") for _ in range(count if count > 1 else 0))


def work() -> None:
    """A worker's side."""
    for task in processes.tasks():
        sys.stdout.buffer.write(pickle.dumps(_trace(task)))
        sys.stdout.buffer.flush()


def _trace(task: Task) -> Traced | None:
    """None if the code is nested too deeply."""
    language, suffix = language_of(task.file), task.file[task.file.rfind(".") :]
    assert language
    tracer = language.tracer(language.script_of(task.data, suffix), task.file, task.brief)
    try:
        return tracer.trace(language.grammars[suffix])
    except RecursionError:
        return None
