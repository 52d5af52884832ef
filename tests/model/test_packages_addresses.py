"""From the addresses in a package's metadata to its repository."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from relnotes.ecosystems.addresses import expanded, place_in, repository_at
from relnotes.ecosystems.pypi.metadata import links_in_file
from relnotes.ecosystems.registry import Links
from relnotes.fetching.urls import git_address

PAGE = "https://github.com/ink/quill"
QUILL = f"{PAGE}.git"


@pytest.mark.parametrize(
    ("address", "url", "folder"),
    [
        ("git+https://github.com/ink/quill.git#main", QUILL, ""),
        ("git://github.com/ink/quill.git", QUILL, ""),
        ("http://www.GitHub.com/ink/quill/", QUILL, ""),
        ("git+ssh://git@github.com:ink/quill.git", QUILL, ""),
        ("git@github.com:ink/quill", QUILL, ""),
        ("github:ink/quill", QUILL, ""),
        ("ink/quill", QUILL, ""),
        ("github.com/ink/quill", QUILL, ""),
        ("https://ada:secret@github.com/ink/quill.git@v1", QUILL, ""),
        (f"{PAGE}/issues?q=is:open", QUILL, ""),
        (f"{PAGE}/tree/main/packages/@ink/nib#readme", QUILL, "packages/@ink/nib"),
        (f"{PAGE}/blob/main/nib/CHANGES.rst", QUILL, "nib"),
        (f"{PAGE}/blob/main/docs/source/changes.rst", QUILL, ""),
        (f"{PAGE}/tree/main/../../etc", QUILL, ""),
        ("gitlab:ink/quill", "https://gitlab.com/ink/quill.git", ""),
        ("https://gitlab.com/ink/pens/quill/-/tree/main/nib", "https://gitlab.com/ink/pens/quill.git", "nib"),
        ("https://codeberg.org/ink/quill/src/branch/main/nib", "https://codeberg.org/ink/quill.git", "nib"),
        ("https://forge.example:8443/scm/ink/quill.git", "https://forge.example:8443/scm/ink/quill.git", ""),
        ("https://forge.example/ink/quill", "git+https://forge.example/ink/quill", ""),
        ("ssh://git@forge.example:2222/ink/quill.git", "ssh://git@forge.example:2222/ink/quill.git", ""),
        ("git@forge.example:ink/quill.git", "git@forge.example:ink/quill.git", ""),
    ],
)
def test_the_shapes_of_an_address(address, url, folder):
    assert repository_at(expanded(address), is_declared=True)[:2] == (url, folder)


@pytest.mark.parametrize(
    "address",
    [
        "file:///srv/quill.git",
        "git+file:///srv/quill.git",
        "/srv/quill.git",
        "../quill",
        "ext::sh -c true",
        "--upload-pack=true",
        "ssh://-oProxyCommand=true/quill.git",
        "ssh://-o@forge.example/quill.git",
        "git@forge.example:-quill.git",
        "git://forge.example/ink/quill.git",
        "http://forge.example/ink/quill.git",
        "https://github.com/ink/%2E%2E",
        "https://github.com/ink/qu%0Aill",
        "https://github.com/sponsors/ink",
        "https://github.com/ink",
        "https://forge.example/",
    ],
)
def test_what_is_not_a_repository_on_https_or_ssh_is_refused(address):
    assert repository_at(expanded(address), is_declared=True) is None


PIECES = "https:// ssh:// git+ git@ file:// github.com forge.example / : @ # - .. .git %40 %0a ink \n tree"


@given(st.lists(st.sampled_from(PIECES.split(" ")), max_size=10).map("".join))
def test_git_only_ever_gets_https_or_ssh_without_a_ref(address):
    if place := repository_at(expanded(address), is_declared=True):
        parsed = git_address(place.url)
        assert parsed.host and not parsed.ref and not parsed.url.startswith(("-", "file:", "http:", "git:"))


def placed(*lines):
    place = place_in(links_in_file("\r\n".join(["Name: quill", *lines])), "quill")
    return place and place.url


def test_the_most_telling_label_counts():
    others = ["Project-URL: Funding, https://github.com/ink/money", "Home-page: https://github.com/ink/site"]
    assert placed(*others, f"Project-URL: Source Code, {PAGE}") == QUILL
    assert placed("Home-page: https://quill.example/docs/en", f"Project-URL: Bug Tracker, {PAGE}/issues") == QUILL
    assert placed("Project-URL: Source, https://quill.example/download", f"Home-page: {PAGE}") == QUILL


def test_a_link_that_may_be_about_any_project_needs_the_packages_name():
    assert placed("", f"Built on https://github.com/ink/paper. See {PAGE}.") == QUILL
    assert placed("Home-page: https://ink.github.io/quill/") == QUILL
    assert placed("Project-URL: Chat, https://github.com/ink/talk", "", "https://github.com/ink/paper") is None


def test_only_a_link_to_the_same_repository_gives_the_folder():
    assert place_in(Links((PAGE,), changelog=f"{PAGE}/blob/v1/nib/NEWS.md"), "nib").folder == "nib"
    assert place_in(Links((PAGE,), changelog=f"{PAGE}-docs/blob/v1/nib/NEWS.md"), "nib").folder == ""
    assert place_in(Links((PAGE,), folder="../nib"), "nib").folder == ""


@pytest.mark.parametrize(
    ("files", "names"),
    [
        (["pen/__init__.py", "pen/nib/__init__.py", "_pen/__init__.py", "tests/test_pen.py"], ("pen",)),
        (["ink/pen/__init__.py", "ink/pen/nib.py"], ("ink.pen",)),
        (["pen.cpython-312.so", "../../bin/pen.py", "quill-1.dist-info/RECORD"], ("pen",)),
    ],
)
def test_import_names_are_the_outermost_modules(files, names):
    assert links_in_file("Name: quill", files).import_names == names
