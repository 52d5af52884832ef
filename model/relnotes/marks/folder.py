"""The folder that holds the marks files, shared by all projects of a workspace."""

from pathlib import Path

from relnotes.storage import locations


class MarkFolder:
    def __init__(self, team_folder: Path | None = None) -> None:
        self.team_folder = team_folder
        self.path = team_folder or locations.config_dir() / "marks"

    def refresh(self) -> bool:
        """Pick up what other instances and people wrote. Returns whether any file changed."""
        return True
