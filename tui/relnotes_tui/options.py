"""What the command line asked for."""

from dataclasses import dataclass
from pathlib import Path

from relnotes.sources.document import Request

DEMO = Path(__file__).parent / "demo"
DEMO_NOTES = str(DEMO / "notes")
DEMO_DEPLOYMENT = str(DEMO / "deploy")


@dataclass(frozen=True, slots=True)
class Options:
    request: Request
    query: str = ""
    match: tuple[str, ...] = ()
    show_hidden: bool = False
    fold: bool = True
    team_folder: Path | None = None
    project: str | None = None
