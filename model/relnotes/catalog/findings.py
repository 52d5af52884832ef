"""Add findings to a copy of a catalog, so that they are searched, marked and exported like notes.

They follow all notes and belong to none of the catalog's releases. So no note moves, and no gap is covered up.
"""

import marshal
import sqlite3
import zlib
from array import array
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing

from relnotes.catalog.builder import Builder
from relnotes.catalog.catalog import Catalog
from relnotes.catalog.ids import digest
from relnotes.text import terms
from relnotes.values import Note


def with_findings(catalog: Catalog, findings: Sequence[Note], version: str) -> Catalog:
    database = catalog.copied_database()
    if not catalog.size:
        with closing(Builder()) as empty:
            empty.finish()
            database.deserialize(empty.image())
    facts = dict(database.execute("SELECT name, value FROM facts"))
    summary = marshal.loads(facts["summary"])
    first = len(facts["leading"])
    numbers = array("I", range(first, first + len(findings)))
    texts = [terms.folded(finding.text) for finding in findings]
    tails = dict.fromkeys(("serials", "position_of_serial", "leaders", "leader_of_serial"), numbers.tobytes())
    tails["leading"] = b"\1" * len(findings)
    tails["ids"] = array("q", [digest(f"finding\n{version}\n{text}") for text in texts]).tobytes()
    changed = {name: facts[name] + tail for name, tail in tails.items()}
    changed["summary"] = marshal.dumps(summary | {"findings": (version, len(findings))})
    database.executemany("REPLACE INTO facts VALUES (?, ?)", changed.items())
    chunk = zlib.compress(marshal.dumps(list(map(tuple, findings))), 1)
    database.execute("INSERT INTO chunks VALUES (?, ?, ?)", (first, len(summary["documents"]), chunk))
    database.executemany("INSERT INTO texts VALUES (?, ?)", zip(numbers, texts, strict=True))
    _index(database, dict(zip(numbers, map(_terms_of, findings), strict=True)))
    database.commit()
    return Catalog(database)


def _terms_of(finding: Note) -> set[str]:
    fields = [f"kind:{finding.kind}", f"origin:{finding.origin}", *(f"alert:{name}" for name, _ in finding.alerts)]
    return {*fields, *(f"cve:{cve.lower()}" for cve in finding.cves), *(f":{one}" for one in terms.terms(finding.text))}


def _index(database: sqlite3.Connection, terms_by_serial: dict[int, set[str]]) -> None:
    postings: dict[str, array[int]] = defaultdict(lambda: array("I"))
    for serial, own in terms_by_serial.items():
        for term in own:
            postings[term].append(serial)
    database.executemany("INSERT INTO postings VALUES (?, ?)", postings.items())
    words = [(len(term) - 1, term[1:]) for term in postings if term[0] == ":" and term[1:].isalpha()]
    upsert = "INSERT INTO vocabulary VALUES (?, ?) ON CONFLICT DO UPDATE SET words = words || ' ' || excluded.words"
    database.executemany(upsert, words)
    for row, start, is_prefix, packed in database.execute("SELECT rowid, * FROM ready_masks").fetchall():
        tail = bytes(
            any(term.startswith(start) for term in own) if is_prefix else start in own
            for own in terms_by_serial.values()
        )
        if any(tail):
            longer = zlib.compress(zlib.decompress(packed) + tail, 1)
            database.execute("UPDATE ready_masks SET changes = ? WHERE rowid = ?", (longer, row))
