"""The folder that holds the marks files. All projects of a workspace share one, so each file is read once."""

import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from relnotes.errors import reason
from relnotes.marks.clues import ClueIndex
from relnotes.marks.files import MarksFile, stamp_of
from relnotes.marks.people import Person, current_person
from relnotes.marks.records import MarksFileContents, text_of
from relnotes.storage import locations
from relnotes.text.cleaning import one_line


class MarkFolder:
    """The user's own folder, or the one that a team shares."""

    def __init__(self, team_folder: Path | None = None) -> None:
        self.is_team = team_folder is not None
        self.path = team_folder or locations.config_dir() / "marks"
        self.files: dict[str, MarksFile] = {}  # by name
        self.clues = ClueIndex(self.is_team)
        self.is_missing = False
        self.error: str | None = None
        self.revision = 0  # grows with every change
        self.refresh()

    @cached_property
    def user(self) -> Person | None:
        """Marks carry a name only in a team."""
        return current_person() if self.is_team else None

    def author_of(self, file: MarksFile) -> str | None:
        return (text_of(file.header, "person") or one_line(file.path.stem.partition("+")[0])) if self.is_team else None

    def refresh(self) -> bool:
        """Pick up what other instances and people wrote. Returns whether anything changed."""
        revision, trouble = self.revision, (self.is_missing, self.error)
        stamps = {name: stamp_of(f"{self.path}{os.sep}{name}") for name in self._list()}
        self.revision += trouble != (self.is_missing, self.error)
        for name in self.files.keys() - stamps.keys():
            del self.files[name]
            self.clues.remove(name)
            self.revision += 1
        for name, stamp in stamps.items():
            if not (known := self.files.get(name)) or known.stamp != stamp:
                self._keep(MarksFile(self.path / name, stamp, known))
        return self.revision != revision

    def update(self, name: str, change: Callable[[MarksFileContents], None]) -> None:
        """Change a file, or make it. When this returns, the change is on disk."""
        self._keep((self.files.get(name) or MarksFile(self.path / name, ())).updated(change))
        self.is_missing = False

    def _list(self) -> list[str]:
        self.is_missing, self.error = False, None
        try:
            return [name for name in os.listdir(self.path) if name.endswith(".jsonl")]  # noqa: PTH208
        except FileNotFoundError:
            self.is_missing = True
        except OSError as error:
            self.is_missing = isinstance(error, NotADirectoryError)
            self.error = f"Cannot read the marks in {one_line(str(self.path))}: {reason(error)}. Check the folder."
        return []

    def _keep(self, file: MarksFile) -> None:
        self.files[file.path.name] = file
        self.clues.add(file)
        self.revision += 1
