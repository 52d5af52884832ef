from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from packaging.version import Version as Pep440

from relnotes.text.versions import parse_bound, parse_version, split_tag


@pytest.mark.parametrize(
    ("ascending", "scheme"),
    [
        (
            "1.0.0-1 1.0.0-alpha 1.0.0-alpha.1 1.0.0-alpha.beta 1.0.0-beta.2 1.0.0-beta.11 1.0.0-next.3 1.0.0",
            "plain",
        ),
        ("1.0.dev1 1.0a1.dev2 1.0a1 1.0b2 1.0rc1 1.0 1.0.post1 1.0.1 1.9 1.10 1!0.5", "plain"),
        ("23.12.1 24.1.0 2024.1.15 2024-02-01 2024.10.1", "plain"),
        ("1.1.0 1.1.0a 1.1.0z 1.1.0za 1.1.1-pre1 1.1.1", "plain"),
        ("1.0~alpha1 1.0~rc1 1.0 1.0-1 1.0-1ubuntu1 1.0-2 1.0-10 1.0+dfsg-1 1.0.1 1:0.9", "debian"),
    ],
)
def test_order(ascending, scheme):
    for older, newer in pairwise(ascending.split()):
        assert parse_version(older, scheme) < parse_version(newer, scheme), (older, newer)


pep440 = st.from_regex(r"[0-3](\.(0|1|2|10)){1,2}((a|b|rc)[0-2])?(\.post[0-2])?(\.dev[0-2])?", fullmatch=True)


@given(pep440, pep440)
def test_pep_440_sorts_as_packaging_does(a, b):
    assert (parse_version(a) < parse_version(b)) == (Pep440(a) < Pep440(b))


def test_spellings_of_one_version_are_equal():
    assert parse_version("v1.14") == parse_version("1.14.0") == parse_version("1.14.0.Final")
    assert parse_version("7.0rc1") == parse_version("7.0.0-RC.1")


@pytest.mark.parametrize("word", ["", "yesterday", "1.2 3", "v", "1" * 5000])
def test_words_are_no_versions(word):
    assert parse_version(word) is None


@pytest.mark.parametrize(
    ("tag", "parts"),
    [
        ("1.2.3", (None, "1.2.3")),
        ("v1.2.3-rc-1.2", (None, "1.2.3-rc-1.2")),
        ("release-1.2", (None, "1.2")),
        ("releases/v1.2.3", (None, "1.2.3")),
        ("ferry1.21.0", (None, "1.21.0")),
        ("REL_1_2_0", (None, "1.2.0")),
        ("v12", (None, "12")),
        ("2031-06-01", (None, "2031-06-01")),
        ("@ferry/cli@1.2.3", ("@ferry/cli", "1.2.3")),
        ("ferry-cli-1.2.3", ("ferry-cli", "1.2.3")),
        ("ferry-s3-v1.2.3", ("ferry-s3", "1.2.3")),
        ("2fa-1.0.0", ("2fa", "1.0.0")),
        ("sdk/ferry/v1.2.3", ("sdk/ferry", "1.2.3")),
        ("ferry==1.2.3", ("ferry", "1.2.3")),
        ("ferry-8_5_0", ("ferry", "8.5.0")),
        ("nightly", None),
        ("ticket-4412", None),
        ("4f2a9c1", None),
    ],
)
def test_a_tag_names_a_package_and_a_version(tag, parts):
    assert split_tag(tag) == parts


@pytest.mark.parametrize(
    ("typed", "version", "count"),
    [("v2", "2", 1), ("1.2.x", "1.2", 2), ("1.2.*", "1.2", 2), ("1:1.2.0-rc.1", "1:1.2-rc.1", 3)],
)
def test_a_typed_bound_says_how_many_numbers_it_has(typed, version, count):
    assert parse_bound(typed) == (parse_version(version), count)
