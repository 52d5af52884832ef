import pytest

from relnotes import Mention, SourceError
from tests.support import git, texts, view_of, write

NOTES = """
    ## 2.0.0
    - Removed `--old-ramp-timeout`.
    - Removed `--old-ramp-timeout-jitter`.
    - NightCrossings is deprecated.
    - Renamed `ferry_wait_seconds`.
    - The default port changed.
    """


def mentioned():
    return view_of(NOTES, "is:mentioned", match=["deploy"])


def test_whole_strong_names_match_with_their_place():
    write("deploy/app.yaml", "port: 1\nargs: [--old-ramp-timeout=5s]\nalert: rate(ferry_wait_seconds_bucket[5m])\n")
    assert [entry.mentions[0] for entry in mentioned().entries] == [
        Mention("--old-ramp-timeout", "deploy/app.yaml", 2),
        Mention("ferry_wait_seconds", "deploy/app.yaml", 3),
    ]


def test_comments_urls_binaries_and_ignored_files_are_skipped():
    write(
        "deploy/app.yaml", "# NightCrossings\nsee: https://example.org/?NightCrossings\nx: --old-ramp-timeout-jitter\n"
    )
    write("deploy/tool", b"\0\1 NightCrossings")
    write("deploy/built.yaml", "NightCrossings: true\n")
    write("deploy/.gitignore", "built.yaml\n")
    git("deploy", "init")
    assert texts(mentioned()) == ["Removed --old-ramp-timeout-jitter."]


def test_the_changelog_does_not_mention_itself():
    assert not view_of(NOTES, "is:mentioned", match=["."]).entries


def test_a_missing_path_is_an_error():
    with pytest.raises(SourceError, match="deploy"):
        mentioned()


def test_files_with_nothing_to_match_raise_a_warning():
    write("deploy/app.yaml", "replicas: 3\n")
    assert "hold no flag" in view_of("## 1.0.0\n- Note\n", match=["deploy"]).warnings[0]
