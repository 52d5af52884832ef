"""The list of ecosystems. A new one is a folder with a `RECORD`, and its name here."""

from relnotes.ecosystems import actions, composer, crate, gem, go, npm, pre_commit, pypi, terraform
from relnotes.ecosystems.record import Ecosystem

RECORDS: dict[str, Ecosystem] = {
    folder.RECORD.name: folder.RECORD
    for folder in (pypi, npm, crate, go, gem, composer, actions, pre_commit, terraform)
}


def record_of(ecosystem: str | None) -> Ecosystem | None:
    """The record of a project's ecosystem, if it has one."""
    return RECORDS.get(ecosystem or "")


def __getattr__(name: str):  # type: ignore[no-untyped-def]
    if name != "ECOSYSTEMS":
        raise AttributeError(name)
    return {record.name: record.registry() for record in RECORDS.values()}
