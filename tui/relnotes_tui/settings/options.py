"""What the command line asked for."""

from pathlib import Path
from typing import NamedTuple

from relnotes.loading.opening import Opening

DEMO = Path(__file__).resolve().parent.parent / "demo"
DEMO_NOTES = str(DEMO / "notes")
DEMO_DEPLOYMENT = str(DEMO / "deploy")
DEMO_BUMP = str(DEMO / "bump")  # stands for `--demo --diff` among the sources that the library knows
DEMOS = {DEMO_NOTES: "Demo", DEMO_BUMP: "Demo of --diff"}


class Options(NamedTuple):
    opening: Opening
    query: str = ""
    show_hidden: bool = False
    fold: bool = True
    team_folder: Path | None = None
    standing_watch: tuple[str, ...] = ()  # those of the watched words that `config.toml` gives to every project
    has_mouse: bool = True
    notice: str = ""  # for the footer, once the notes have arrived
    is_bare: bool = False  # no source was named, so what is open was found in the current folder

    def for_another(self) -> "Options":
        """Without all that was said about these sources in particular."""
        own = self.opening
        opening = Opening(
            offline=own.offline,
            watch=self.standing_watch,
            advisories=own.advisories,
            package_sources=own.package_sources,
        )
        return Options(opening, standing_watch=self.standing_watch, has_mouse=self.has_mouse)

    def with_sources(self, sources: tuple[str, ...]) -> "Options":
        """The same options for other sources. The demo brings files of its own to match."""
        match = self.opening.match or ((DEMO_DEPLOYMENT,) if DEMO_NOTES in sources else ())
        return self._replace(opening=self.opening._replace(sources=sources, match=match))
