"""Decide which notes need attention, and say why."""

from collections.abc import Mapping

from relnotes.evidence.review import Case, Review
from relnotes.values import Mention, Verdict


def judge(review: Review, case: Case, mentions: Mapping[int, tuple[Mention, ...]]) -> dict[int, Verdict]:
    """A verdict for each note of the case that has an alert or a mention, by its position."""
    verdicts = {}
    for position in case.positions:
        alerts, places = case.project.catalog.note(position).alerts, mentions.get(position, ())
        used = next((place for place in places if place.file), None)
        if used:
            verdicts[position] = Verdict("used" if alerts else None, f"you use {used.name}")
        elif places:
            verdicts[position] = Verdict("possible", f"you watch {places[0].name}")
        elif alerts:
            verdicts[position] = Verdict("possible")
    return verdicts
