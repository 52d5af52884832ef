"""Find the notes that mention what the user's own files use, or words that the user watches."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path

from relnotes.errors import SourceError, reason
from relnotes.projects.project import Project
from relnotes.text.cleaning import one_line
from relnotes.values import Mention, Mentions

Report = Callable[[int, int], None]  # is told how many files are done, and of how many


def check_paths(paths: Sequence[str]) -> None:
    for path in paths:
        try:
            Path(path).stat()
        except OSError as error:
            raise SourceError(f"Cannot match {one_line(path)}: {reason(error)}. Check the path.") from None


def find_mentions(
    projects: Sequence[Project],
    paths: Sequence[str],
    watch: Sequence[str] = (),
    report: Report = lambda done, total: None,
) -> dict[str, Mentions]:
    """The mentions of each project, by its key."""
    from relnotes.evidence.mentions.survey import (
        MentionSurvey,  # `check_paths` runs before the first frame, and needs none of it
    )
    from relnotes.evidence.mentions.watching import watched_in

    check_paths(paths)
    survey = MentionSurvey(projects)
    survey.read(paths, report)
    results = {}
    for project in projects:
        found: dict[int, dict[Mention, None]] = defaultdict(dict)
        for position, mention in chain(survey.mentions(project), watched_in(project.catalog, watch)):
            found[position][mention] = None
        of_note = {position: tuple(mentions) for position, mentions in found.items()}
        results[project.loaded.key] = Mentions(of_note, survey.warnings(project), survey.is_blind)
    return results
