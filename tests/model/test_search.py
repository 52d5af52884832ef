import pytest

import relnotes
from relnotes.search.query import toggled
from tests.bench.generate import generate
from tests.support import view_of

NOTES = """
    ## 3.2.0
    ### Added
    - The timetable can be printed (#1, @ines)
    - Add the `TidalBerth` gate and `--max-queue-length` (#2, @kofi)
    - Export `ferry_boarding_seconds` for C++ (#3)
    - 时刻表支持离线查看 (#4)
    ### Fixed
    - **ramp:** print at the café (#5, @kofi)
    ## 3.1.4
    ### Security
    - kiosk: the ramp alarm cannot be forged, CVE-2099-1111 (#6)
    - The --tidal-berth flag is deprecated, CVE-2099-1112 (#7)
    """


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("timetabel", [1]),
        ("timteab", [1]),
        ("print", [5, 1]),
        ("alarm ramp", [6]),
        ("berth", [2, 7]),
        ("--max-queue-length", [2]),
        ("--max-qeue-length", [2]),
        ("boarding_seconds", [3]),
        ("c++", [3]),
        ("离线", [4]),
        ("cafe", [5]),
        ('"ramp alarm"', [6]),
        ('"alarm ramp"', []),
        ("ramp !alarm", [5]),
        ("ramp !alrm", [5, 6]),
        ("CVE-2099-1111", [6]),
        ("cve:2099-1112", [7]),
        ("kiosk:", [6]),
        ("kind:fix,security @kofi", [5]),
        ("sig:ramp", [5]),
        ("#3", [3]),
        ("version:3.1", [6, 7]),
        ("version:3.2.0 !kind:feature", [5]),
        ("is:deprecation", [7]),
        ("name:tidal_berth", [2, 7]),
        ('kind: ! " -- @ #', []),
        ("kind: ! -- @ #", [1, 2, 3, 4, 5, 6, 7]),
    ],
)
def test_query(query, found):
    assert [entry.refs[0] for entry in view_of(NOTES, query).entries] == found


def test_an_unknown_value_lists_the_valid_ones():
    with pytest.raises(relnotes.UsageError, match="todo, done, skip"):
        view_of(NOTES, "status:finished")


def test_filters_are_written_into_the_query():
    assert toggled("ramp kind:fix", "kind", "api") == "ramp kind:fix,api"
    assert toggled("kind:fix ramp", "kind", "fix") == "ramp"
    assert toggled("is:alert", "is", "mentioned") == "is:alert is:mentioned"
    assert toggled("", "author", "ada moor") == 'author:"ada moor"'


def test_the_index_of_a_large_catalog_agrees_with_reading_every_note(tmp_path):
    generate(tmp_path, 1)
    project = relnotes.load(tmp_path)
    everything = relnotes.view(project).entries
    for query, holds in {
        "se": lambda entry: any(word.startswith("se") for word in entry.text.lower().replace("-", " ").split()),
        '"the server"': lambda entry: "the server" in entry.text.lower(),
        "!volume": lambda entry: "volume" not in entry.text,
    }.items():
        assert {entry.id for entry in relnotes.view(project, query).entries} == {
            entry.id for entry in everything if holds(entry)
        }
