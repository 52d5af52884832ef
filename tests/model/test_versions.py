import shutil
import subprocess
from itertools import pairwise, product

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
        ("2-1 2.0-1 2.4-0~ppa1 2.4 2.4-3 2.4A-1 2.4ab-1 2.4a+-1 2.4-2-1 2.4.0~rc1 2.4.0-1 2.4.9 2.4.dfsg", "debian"),
        ("0.001 0.01 0.09 0.1 0.10_01 0.11 0.2 0.82 0.82.1 0.9-rc1 0.9 1 1.01", "decimal"),
    ],
)
def test_order(ascending, scheme):
    for older, newer in pairwise(ascending.split()):
        assert parse_version(older, scheme) < parse_version(newer, scheme), (older, newer)


pep440 = st.from_regex(r"[0-3](\.(0|1|2|10)){1,2}((a|b|rc)[0-2])?(\.post[0-2])?(\.dev[0-2])?", fullmatch=True)


@given(pep440, pep440)
def test_pep_440_sorts_as_packaging_does(a, b):
    assert (parse_version(a) < parse_version(b)) == (Pep440(a) < Pep440(b))


loose_pep440 = st.from_regex(
    r"1(\.[01]){0,2}([-.]?(a|b|c|rc|pre|alpha)-?[01]?)?(-[12]|\.?post1?|\.rev1)?([-.]dev1?)?", fullmatch=True
).filter(lambda name: "-." not in name and "--" not in name)


@given(loose_pep440, loose_pep440)
def test_every_spelling_of_pep_440_sorts_as_packaging_does(a, b):
    first, second = parse_version(a, "pep440"), parse_version(b, "pep440")
    assert first.is_prerelease == Pep440(a).is_prerelease
    assert Pep440(a) == Pep440(b) or (first < second) == (Pep440(a) < Pep440(b))


@pytest.mark.skipif(not shutil.which("dpkg"), reason="needs dpkg")
def test_debian_versions_sort_as_dpkg_does():
    parts = (["1.0", "1.0.0", "1.0.1"], ["", "~rc1", "a", "+dfsg", ".dfsg", "-2"], ["", "-0~a", "-1", "-1+b1"])
    names = sorted({"".join(name) for name in product(*parts)}, key=lambda name: parse_version(name, "debian"))
    assert [
        pair for pair in pairwise(names) if subprocess.call(["dpkg", "--compare-versions", pair[0], "le", pair[1]])
    ] == []


@pytest.mark.parametrize(
    ("name", "scheme", "canonical"),
    [("1.82", "decimal", "0:1.82:"), ("1.4-1", "pep440", "0:1.4:~ 1"), ("1:2.4.0~rc1-3", "debian", "1:2.4:~ rc 1 - 3")],
)
def test_a_scheme_changes_no_entry_id(name, scheme, canonical):
    assert parse_version(name, scheme).canonical == canonical


@pytest.mark.parametrize("scheme", ["plain", "decimal", "pep440", "debian"])
def test_a_pre_release_leads_up_to_its_final_release(scheme):
    assert parse_version("1.20.0~rc1", scheme).final == parse_version("1.20.0", scheme)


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
