"""The list of ecosystems. A new one is a folder with a `RECORD`, and its name here."""

from relnotes.ecosystems import actions, app, composer, crate, gem, go, helm, image, npm, pre_commit, pypi, terraform
from relnotes.ecosystems.record import Ecosystem

RECORDS: dict[str, Ecosystem] = {
    folder.RECORD.name: folder.RECORD
    for folder in (pypi, npm, crate, go, gem, composer, actions, pre_commit, terraform, helm, image, app)
}


def record_of(ecosystem: str | None) -> Ecosystem | None:
    """The record of a project's ecosystem, if it has one."""
    return RECORDS.get(ecosystem or "")
