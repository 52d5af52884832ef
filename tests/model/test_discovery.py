"""Which files of a tree hold a project's notes, and which are left unfetched."""

import subprocess
import sys
from pathlib import Path

import pytest

import relnotes
from relnotes.errors import SourceError
from relnotes.fetching.request import Package, Request
from relnotes.reading.changelog import read_changelog
from relnotes.sources.collecting import gather_tree
from relnotes.sources.gathered import Gathered
from relnotes.sources.local import DiskTree, gather_path, nearest_changelogs
from tests.support import write

NOTE = "## 1.0.0\n\n- A note\n"
STUB = "# Changes\n\nSee [the notes]({}).\n"


class CountingTree(DiskTree):
    """The folder "ferry", with a record of what a remote tree would have had to ask for."""

    def __init__(self, first_releases=None):
        super().__init__(Path("ferry"), [], first_releases)
        self.batches, self.listed = [], []

    def documents(self, paths):
        self.batches.append(list(paths))
        return super().documents(paths)

    def listing(self, folder):
        self.listed.append(folder)
        return super().listing(folder)


def project(names, texts=None):
    for name in ("go.mod", *names.split()):
        write(f"ferry/{name}", NOTE)
    for name, text in (texts or {}).items():
        write(f"ferry/{name}", text)


def gathered(source="ferry"):
    result = Gathered(print)
    gather_path(source, Request((source,)), result)
    return result


def fetched(tree=None, start=None, target=None, **options):
    result = Gathered(print)
    request = Request((), from_version=start, to_version=target)
    gather_tree(tree or CountingTree(), request, result, is_root=True, name="ferry", **options)
    return result


def read(result):
    """Each document as NAME=VERSION@PACKAGE, without the parts that it lacks."""
    return {
        one.name + (f"={one.version}" if one.version else "") + (f"@{one.package}" if one.package else "")
        for one in result.documents
    }


@pytest.mark.parametrize(
    "name",
    [
        "CHANGES",
        "NEWS.OLD",
        "ChangeLog.1",
        "CHANGELOG_ARCHIVE.md",
        "CHANGELOG-2030.md",
        "CHANGELOG-API.md",
        "CHANGELOG-v7-prereleases.md",
        "CHANGES_UP_TO_0.9.md",
        "release_notes/older_versions.md",
        "changelog-1.x.md",
        "v0.9.0.md",
        "CHANGELOG/0.9.md",
        "relnotes/v0.9.md",
        "changelogs/old/v1.md",
        "release-notes/ferry-0.9.rst",
        "docs/changelog-archive/v1.md",
        "docs/en/docs/release-notes.md",
        "doc/build/changelog/changelog_09.rst",
        "docs/releases/0.9-NOTES.md",
        "website/whats-new.mdx",
        "docs/guide/0.9.1-notes.rst",
        "doc/api/prev_api_changes/api_changes_0.9.0.rst",
        "doc/api/next_api_changes/removals/12-AB.rst=unreleased",
        "Documentation/RelNotes/0.9.0.adoc",
        "changelogs/0.9/CHANGELOG-0.9.md",
        "changelogs/0.9/index.md=0.9.0",
        "guides/source/0_9_release_notes.md=0.9.0",
        "UPGRADING.md=1.0.0",
        "UPGRADE-2.0.md=2.0.0",
        "docs/5.0-Upgrade.md=5.0.0",
        "notes/ferry-0.9.md",
        "docs/UpgradingToFerryV3.md=3.0.0",
        "docs/use/migrate-to-v9.md=9.0.0",
        "docs/upgrading-from-2.x-to-3.0.md=3.0.0",
        "docs/migrating-from-v2.md=3.0.0",
        "docs/ferry_2_1_migration_guide.rst=2.1.0",
        "newsfragments/412.feature=unreleased",
        "newsfragments/412.false_alarm=unreleased",
        "docs/_newsfragments/412.bugfix.rst=unreleased",
        ".chloggen/louder-horn.yaml=unreleased",
        "news/+paper.removal.rst=unreleased",
        "changelog/fix_the_header.md=unreleased",
        "changelog/unreleased/issue-12=unreleased",
        "changelogs/fragments/bump-to-1.2.yml=unreleased",
        "changelog_unreleased/deck/12.md=unreleased",
        "docs/changelog/12.bugfix.rst=unreleased",
        "src/ferry/deck/newsfragments/12.misc=unreleased",
        ".changeset/brave-gulls.md=unreleased",
        ".changes/unreleased/Fixed-20310101-101010.yaml=unreleased",
        "releasenotes/notes/license-check-0a1b.yaml",
        "packages/hull/CHANGELOG.md@hull",
        "hull/CHANGELOG.md@hull",
    ],
)
def test_read_beside_a_changelog(name):
    project(f"CHANGELOG.md {name.split('=')[0].split('@')[0]}")
    assert read(gathered()) == {"CHANGELOG.md", name}


def test_left_out_beside_a_changelog():
    project(
        "CHANGELOG.md RELEASE.md RELEASING.md changelog.py Pro-Changes.md debian/changelog"
        " CHANGELOG.zh-CN.md docs/de/changelog.md docs/i18n/fr/changelog.md"
        " CHANGELOG.html changelogs/changelog.yaml changelogs/config.yaml .changes/v1.0.0.md .changelog/12.txt"
        " docs/history.md docs/tls-1.3.md docs/release-process.md docs/migrating-from-barge-2.md"
        " docs/changes/a-proposal.md docs/templates/release-notes.md docs/_build/changelog.md website/blog/1.0.0.md"
        " newsfragments/README.rst newsfragments/_template.rst changelog/TEMPLATE.md changelog/0.9.0_2030/issue-1"
        " vendor/rope/CHANGELOG.md deps/rope/CHANGELOG.md src/codec/ChangeLog packages/examples/CHANGELOG.md"
        " packages/template-blank/CHANGELOG.md tests/data/CHANGELOG.md libs/zipper/CHANGELOG.md"
        " packages/nested/CHANGELOG.md packages/nested/.git website/content/2031-06-01-ferry-1.0.0-release.md"
        " ChangeLog.d/00README.md releases/rope.DEPRECATED.txt docs/api-changelog.md"
        " .changeset/changelogs/hull@1.0.0.md .chloggen/config.yaml .chloggen/TEMPLATE.yaml",
        {".gitattributes": "libs/zipper/** linguist-vendored\n", "NEWS": "", "changes/12.misc": ""},
    )
    result = gathered()
    assert (read(result), result.gaps, result.is_one_project) == ({"CHANGELOG.md"}, [], True)


@pytest.mark.parametrize(
    "name",
    ["debian/changelog", "RELEASES.md", "docs/history.md", "changelogs/changelog.yaml", "etc/NEWS",
     "Misc/NEWS.d/1.0.0.rst", "src/ferry/CHANGELOG.md", "ferry/docs/ReleaseNotes.rst", "runtime/doc/news.txt"],
)  # fmt: skip
def test_read_if_there_is_no_other(name):
    project(f"{name} src/rope/ChangeLog src/ferry/history/README.md")
    assert read(gathered()) == {name}


def test_a_changelog_in_two_formats_is_read_once():
    project("CHANGELOG.rst", {"CHANGELOG.md": NOTE.replace(".", "\\."), "CHANGELOG.txt": "## 0.9.0\n\n- Old\n"})
    assert read(gathered()) == {"CHANGELOG.rst", "CHANGELOG.txt"}


def test_the_manual_of_a_command_is_no_guide():
    project("CHANGELOG.md", {"docs/upgrade.md": "# Name\n\nUpgrades packages.\n\n# Order\n\n    1.0.1 < 2.3\n"})
    assert read(gathered()) == {"CHANGELOG.md"}


def test_a_page_on_how_to_release_is_no_changelog():
    project("", {"docs/releases.md": "# Releases\n\n## Build\n\n## Sign\n\n## Upload\n\n## With rope 1.2\n\nTie it.\n"})
    assert fetched().documents == []


def test_a_mere_folder_is_read_whole():
    for name in ("README.md", "one.txt", "deep/two.html", "three.yaml", "logo.png", ".hidden.md"):
        write(f"notes/{name}", NOTE)
    Path("notes/linked.md").symlink_to(write("elsewhere.md", NOTE).absolute())
    result = gathered("notes")
    assert (read(result), result.is_one_project) == ({"one.txt", "deep/two.html", "three.yaml", "linked.md"}, False)


@pytest.mark.parametrize(
    "text",
    [
        STUB.format("site/logbook.md"),
        STUB.format("https://example.org/ada/ferry/blob/main/site/logbook.md#top"),
        "The notes are in site/logbook.md.\n",
        "## 2.0.0 and later\n\nThe notes have moved to [the logbook](/site/logbook.md).\n",
        ".. include:: site/logbook.md\n",
        '--8<-- "site/logbook.md"\n',
        "Changes\n=======\n\n.. toctree::\n   :glob:\n\n   site/log*\n",
        "```{toctree}\nThe logbook <site/logbook>\n```\n",
    ],
)
def test_a_stub_is_followed_to_its_target_alone(text):
    project("site/logbook.md site/pricing.md", {"CHANGELOG.md": text})
    result = gathered()
    assert (read(result), result.gaps) == ({"site/logbook.md"}, [])


@pytest.mark.parametrize(
    "text",
    [
        "- Deploy the v1.8.10 release first.\n\nOlder notes are [here](https://example.org/old).\n",
        "- Fix the horn ([#4](https://example.org/ada/ferry/pull/4)).\n",
        "## 1.0.0\n\nThe first release.\n",
        "## 1.0.0\n\n- Moved the release notes to docs/news.md.\n",
    ],
)
def test_a_short_changelog_is_no_stub(text):
    project("", {"CHANGELOG.md": text})
    assert (read(fetched()), fetched().gaps) == ({"CHANGELOG.md"}, [])


def test_includes_in_a_circle_end():
    project("", {"CHANGES.rst": f"{NOTE}\n.. include:: a/b.rst\n", "a/b.rst": f"{NOTE}\n.. include:: ../CHANGES.rst\n"})
    assert read(gathered()) == {"CHANGES.rst", "a/b.rst"}


def test_a_changelog_leads_only_to_archives_and_to_the_posts_of_its_releases():
    changelog = """
        Older: [1.x](.github/CHANGELOG-v1.md). Please [help](docs/helping.md).

        ## 3.0.0

        [Release notes](https://example.org/blog/2031/06/01/ahoy)

        ## 2.0.0

        - Use [rope 2.0.0](vendor/rope/CHANGELOG-2.0.0.md), as [its post](blog/rope-0.4.md) says.
    """
    project(
        ".github/CHANGELOG-v1.md docs/helping.md blog/2031-06-01-ahoy.md blog/rope-0.4.md blog/party.md"
        " vendor/rope/CHANGELOG-2.0.0.md",
        {"CHANGELOG.md": changelog},
    )
    assert read(gathered()) == {"CHANGELOG.md", ".github/CHANGELOG-v1.md", "blog/2031-06-01-ahoy.md=3.0.0"}


def test_the_page_of_a_release_may_point_to_its_notes():
    project("blog/ahoy.md", {"releases/3.0.0.md": "# 3.0.0\n\nSee [the release notes](../blog/ahoy.md).\n"})
    assert read(gathered()) == {"releases/3.0.0.md", "blog/ahoy.md=3.0.0"}


@pytest.mark.parametrize(
    ("title", "expected"),
    [("Ferry 3 upgrade guide", {"docs/migration.md=3.0.0"}), ("Migration from v7", {"docs/migration.md=8.0.0"}),
     ("How to upgrade", set())],
)  # fmt: skip
def test_the_title_of_a_guide_gives_its_version(title, expected):
    project("CHANGELOG.md", {"docs/migration.md": f"# {title}\n\n- Repaint the hull.\n"})
    assert read(gathered()) == {"CHANGELOG.md", *expected}


def test_a_stub_that_points_outside_is_a_gap_with_the_address():
    project("", {"CHANGELOG.md": STUB.format("https://example.org/news")})
    for result in (gathered(), fetched()):
        (gap,) = result.gaps
        assert "https://example.org/news" in gap.text
        assert (gap.is_acceptable, gap.is_failure) == (True, False)


def test_a_stub_that_points_to_the_forge_is_left_to_the_tags():
    project("", {"CHANGELOG.md": STUB.format("https://example.org/ada/ferry/releases")})
    assert (fetched().documents, fetched().gaps, len(gathered().gaps)) == ([], [], 1)


@pytest.mark.parametrize(
    ("heading", "body", "is_a_gap"),
    [
        ("2.0.0", "See the [release notes](https://example.org/ahoy).", True),
        ("2.0.0", "* [Changelog](https://example.org/ahoy)", True),
        ("v2.0", "The notes for v2.0 can be found in the [v2.0 branch](https://example.org/ahoy).", True),
        ("2.0.1", "See the [release notes](https://example.org/ahoy).", False),
        ("2.0.0", "A louder horn. See the [release notes](https://example.org/ahoy).", False),
        ("2.0.0", "No changes, see the [blog](https://example.org/ahoy).", False),
        ("2.0.0", "See the [release notes](https://example.org/ahoy).\n\n### From 1.9\n\n- Repaint.", False),
        ("2.0.0", "See the [release notes](https://example.org/blog/posted).", False),
        ("3.0.0", "See the [release notes](https://example.org/ahoy).", False),
    ],
)
def test_a_release_that_only_points_outside_is_a_gap(heading, body, is_a_gap):
    project("blog/posted.md releases/3.0.md", {"CHANGELOG.md": f"## {heading}\n\n{body}\n\n{NOTE}"})
    gaps = [(gap.version, "https://example.org/ahoy" in gap.text) for gap in gathered().gaps]
    assert gaps == [("2.0.0", True)] * is_a_gap


def test_passing_the_address_of_a_release_closes_its_gap():
    project("", {"CHANGELOG.md": f"## 2.0.0\n\nSee the [notes](https://example.org/ahoy).\n\n{NOTE}"})
    result = Gathered(print)
    gather_path("ferry", Request(("ferry=ferry", "ferry=https://example.org/ahoy")), result)
    assert result.gaps == []


def test_a_changelog_that_starts_anew_on_each_branch_is_unreleased():
    text = "- A note\n\nSee [1.x](https://example.org/ada/ferry/blob/1-stable/hull/CHANGELOG.md) for past changes.\n"
    project("", {"hull/CHANGELOG.md": text})
    assert read(gathered()) == {"hull/CHANGELOG.md=unreleased@hull"}


def test_links_are_followed_only_inside():
    project("site/logbook/1.2.0.md site/old.md")
    Path("ferry/releases").symlink_to("site/logbook")
    Path("ferry/NEWS").symlink_to(Path("ferry/site/old.md").absolute())
    Path("ferry/CHANGELOG.md").symlink_to(write("secret.md", NOTE).absolute())
    Path("ferry/CHANGES").symlink_to("CHANGES")
    result = gathered()
    assert read(result) == {"site/logbook/1.2.0.md", "site/old.md"}
    assert [gap.cause.split()[0] for gap in result.gaps] == ["CHANGELOG.md", "CHANGES"]


def test_a_package_may_link_to_the_changelog_of_its_checkout():
    project(".git/HEAD CHANGELOG.md deck/go.mod")
    Path("ferry/deck/CHANGELOG.md").symlink_to("../CHANGELOG.md")
    assert read(gathered("ferry/deck")) == {"CHANGELOG.md"}


def test_only_a_submodule_of_notes_is_a_gap():
    project("CHANGELOG.md", {".gitmodules": "[submodule]\n\tpath = release-notes\n[submodule]\n\tpath = rope\n"})
    Path("ferry/release-notes").mkdir()
    assert [gap.cause for gap in gathered().gaps] == ["release-notes is a submodule"]
    write("ferry/release-notes/0.9.md", NOTE)
    assert (read(gathered()), gathered().gaps) == ({"CHANGELOG.md", "release-notes/0.9.md"}, [])


def test_kept_fragments_take_the_first_tag_that_holds_them():
    project("releasenotes/notes/a.yaml releasenotes/notes/b.yaml")
    tree = CountingTree(lambda paths: {"releasenotes/notes/a.yaml": "1.1.0"})
    assert read(fetched(tree)) == {"releasenotes/notes/a.yaml=1.1.0", "releasenotes/notes/b.yaml=unreleased"}


MONOREPO = {
    "packages/ferry/CHANGELOG.md": NOTE,
    "packages/kit/horn/package.json": '{"name": "@ferry/fog-horn"}',
    "packages/kit/horn/CHANGELOG.md": NOTE,
    "packages/mute/package.json": "{}",
    "charts/pier/Chart.yaml": "annotations:\n  artifacthub.io/changes: |\n    - A note\n",
    "charts/quay/Chart.yaml": "name: quay\n",
    ".changeset/toot.md": '---\n"@ferry/fog-horn": patch\n---\n\nToot.\n',
    "docs/upgrade-to-2.0.md": NOTE,
}


def test_the_packages_of_a_monorepo():
    project("", MONOREPO)
    assert read(gathered()) == {
        "packages/ferry/CHANGELOG.md@ferry",
        "docs/upgrade-to-2.0.md=2.0.0@ferry",
        "packages/kit/horn/CHANGELOG.md@horn",
        ".changeset/toot.md=unreleased@horn",
        "charts/pier/Chart.yaml@pier",
    }


@pytest.mark.parametrize(
    ("name", "given", "folder", "expected"),
    [
        ("@ferry/fog-horn", None, "packages/kit/horn", "packages/kit/horn/CHANGELOG.md .changeset/toot.md=unreleased"),
        ("ferry", None, "packages/ferry", "packages/ferry/CHANGELOG.md docs/upgrade-to-2.0.md=2.0.0"),
        ("other", "packages/ferry/", "packages/ferry", "packages/ferry/CHANGELOG.md"),
        ("mute", "packages/mute", "", "CHANGELOG.md docs/upgrade-to-2.0.md=2.0.0 .changeset/toot.md=unreleased"),
        ("lost", "../..", "", "CHANGELOG.md docs/upgrade-to-2.0.md=2.0.0 .changeset/toot.md=unreleased"),
    ],
)
def test_one_package(name, given, folder, expected):
    project("CHANGELOG.md", MONOREPO)
    result = fetched(package=Package("npm", name, given))
    assert (result.folder, read(result)) == (folder, set(expected.split()))


def test_a_package_may_keep_its_changelog_in_its_docs_or_leave_it_to_the_root():
    stub = STUB.format("../../CHANGELOG.md")
    project("CHANGELOG.md python/setup.py python/docs/changelog.md", {"packages/mast/CHANGELOG.md": stub})
    assert read(gathered()) == {"CHANGELOG.md", "python/docs/changelog.md@python"}
    assert read(fetched(package=Package("npm", "mast"))) == {"CHANGELOG.md"}


def test_a_package_of_another_ecosystem_is_not_taken_for_its_namesake():
    project("CHANGELOG.md packages/ferry/package.json packages/ferry/CHANGELOG.md")
    assert read(fetched(package=Package("pypi", "ferry"))) == {"CHANGELOG.md"}


@pytest.mark.parametrize(
    ("start", "target", "expected"),
    [("3.0.0", "3.1.0", "CHANGELOG.md"), ("1.0.0", "3.1.0", "packages/mast/CHANGELOG.md"),
     ("2.0.0", "2.1.0", "packages/mast/CHANGELOG.md")],
)  # fmt: skip
def test_the_root_stands_in_for_a_changelog_that_was_given_up(start, target, expected):
    project("packages/mast/CHANGELOG.md", {"CHANGELOG.md": "## 3.1.0\n\n- A note\n"})
    assert read(fetched(None, start, target, package=Package("npm", "mast"))) == {expected}


@pytest.mark.parametrize(
    ("start", "target", "expected"),
    [
        ("2.1.3", "3.0.x", "CHANGELOG.md 3.0.0.md 2.1.0.md"),
        ("ferry@1.4", "2", "CHANGELOG.md 2.1.0.md 2.0.0.md v1.md"),
        ("3.1.0", "unreleased", "CHANGELOG.md 3.1.0.md 7.bugfix"),
        (None, "0.5", "CHANGELOG.md v1.md"),
    ],
)
def test_a_range_fetches_only_its_files_newest_first(start, target, expected):
    project(
        "CHANGELOG.md news/7.bugfix", {f"releases/{v}.md": NOTE for v in ("v1", "2.0.0", "2.1.0", "3.0.0", "3.1.0")}
    )
    tree = CountingTree()
    assert fetched(tree, start, target).range_only
    assert [path.rpartition("/")[2] for batch in tree.batches for path in batch] == expected.split()
    assert len(tree.batches) <= 3


def test_a_range_of_one_package_fetches_no_other():
    project("packages/hull/CHANGELOG.md packages/mast/CHANGELOG.md")
    assert read(fetched(start="@ferry/mast@1.0.0")) == {"packages/mast/CHANGELOG.md@mast"}


def test_a_file_that_cannot_be_fetched_is_a_failure():
    class Refusing(CountingTree):
        def documents(self, paths):
            return dict.fromkeys(paths, SourceError("The limit is used up."))

    project("docs/changelog.md releases/1.0.md releases/1.1.md")
    assert [(gap.text, gap.is_failure) for gap in fetched(Refusing()).gaps] == [("The limit is used up.", True)]


def test_a_large_checkout_is_not_walked_whole():
    project("CHANGELOG.md")
    for number in range(3000):
        Path(f"ferry/src/{number // 50}/{number}").mkdir(parents=True)
    tree = CountingTree()
    assert read(fetched(tree)) == {"CHANGELOG.md"}
    assert len(tree.listed) < 1200


def test_a_second_search_decodes_and_parses_nothing():
    project("docs/changelog.md", {"CHANGELOG.md": STUB.format("docs/changelog.md")})
    gathered()
    code = (
        "import sys; from relnotes.fetching import request; from relnotes.sources import gathered, local;"
        "local.gather_path('ferry', request.Request(()), gathered.Gathered(print));"
        "print([name for name in sys.modules if name.startswith(('chardet', 'relnotes.reading'))])"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "[]\n"


def test_the_nearest_notes():
    project(".git/HEAD docs/releases/1.0.md src/deep/code.go kiosk/CHANGELOG.md kiosk/menu.md")
    root = Path("ferry").absolute()
    assert nearest_changelogs(root / "src/deep") == [str(root)]
    assert nearest_changelogs(root / "kiosk") == [str(root / "kiosk/CHANGELOG.md")]


def log(*versions):
    return "".join(f"## {version}\n\n- A note on {version}\n\n" for version in versions)


def names_for(package, start=None, target=None):
    return {one.name for one in fetched(start=start, target=target, package=package).documents}


def test_a_changelog_named_versions_is_a_last_resort():
    history = "Version History\n===============\n\n1.0.0\n-----\n\n* Piers have names.\n"
    project("", {"docs/versions.rst": history})
    assert [one.name for one in gathered().documents] == ["docs/versions.rst"]
    project("CHANGELOG.md")
    assert [one.name for one in gathered().documents] == ["CHANGELOG.md"]


def test_a_package_gets_the_changelog_that_it_links_to_or_is_named_for():
    project("CHANGELOG.md Fleet-Changes.md boats/log.md docs/2.0-Upgrade.md docs/Fleet-2.0-Upgrade.md")
    assert names_for(Package("gem", "ferry-fleet")) == {"Fleet-Changes.md", "docs/Fleet-2.0-Upgrade.md"}
    link = "https://example.org/quay/ferry/blob/v1.0.0/{}#top".format
    assert names_for(Package("gem", "tug", changelog=link("boats/log.md"))) == {"boats/log.md"}
    for name in ("CHANGELOG.md", "gone.md", "go.mod"):
        assert names_for(Package("gem", "tug", changelog=link(name))) == {"CHANGELOG.md", "docs/2.0-Upgrade.md"}


def test_a_changelog_that_hands_over_is_followed_where_the_range_needs_it():
    own = "# Lamp\n\nNewer notes are [shared](../CHANGELOG.md).\n\n" + log("2.2.0", "2.1.0")
    project("", {"lamp/lamp.gemspec": 's.name = "lamp"', "lamp/CHANGELOG.md": own, "CHANGELOG.md": log("2.3.0")})
    assert names_for(Package("gem", "lamp"), "2.1.0", "2.3.0") == {"lamp/CHANGELOG.md", "CHANGELOG.md"}
    assert names_for(Package("gem", "lamp"), "2.1.0", "2.2.0") == {"lamp/CHANGELOG.md"}


def test_a_chart_has_the_folder_of_its_manifest_and_the_upgrade_section_of_its_readme():
    readme = (
        "# Pier\n\n## Installing\n\nRun it.\n\n## Upgrading\n\n### To 2.0.0\n\nName each berth.\n\n## Values\n\nMany.\n"
    )
    project("CHANGELOG.md", {"deploy/chart/Chart.yaml": 'name: "pier"\n', "deploy/chart/README.md": readme})
    result = fetched(package=Package("helm", "pier"))
    (guide,) = result.documents
    notes = [
        (run.release.version, note.text, note.lines)
        for run in read_changelog(guide.text(None), guide.name).runs
        for note in run.notes
    ]
    assert (result.folder, notes) == ("deploy/chart", [("2.0.0", "Name each berth.", (11, 11))])
    assert names_for(Package("image", "chart")) == {"CHANGELOG.md"}


def test_an_include_starts_at_the_root_of_the_docs_and_belongs_to_its_release():
    page = "2.0.0\n=====\n\n* Oars.\n\n.. include:: /parts/big.inc\n\n1.0.0\n=====\n\n.. include:: /parts/gone.inc\n"
    texts = {"docs/conf.py": "", "docs/dev/changelog.rst": page, "docs/parts/big.inc": "* Fares are in cents.\n"}
    project("docs/dev/parts/big.inc", texts)
    result = gathered()
    assert {one.name: one.version for one in result.documents} == {
        "docs/dev/changelog.rst": None,
        "docs/parts/big.inc": "2.0.0",
    }
    assert [gap.version for gap in result.gaps] == ["1.0.0"]


def test_an_include_above_the_releases_is_read_or_leaves_a_gap():
    page = ".. include:: /parts/3.0.inc\n\n.. include:: /parts/two.inc\n\n1.0.0\n=====\n\n* Oars.\n"
    project("", {"docs/conf.py": "", "docs/dev/changes.rst": page, "docs/parts/two.inc": "2.0.0\n=====\n\n* Sails.\n"})
    result = gathered()
    assert read(result) == {"docs/dev/changes.rst", "docs/parts/two.inc"}
    assert [gap.version for gap in result.gaps] == ["3.0.0"]


@pytest.mark.parametrize(
    "settings",
    [
        {"pyproject.toml": '[tool.towncrier]\nname = "ferry"\ndirectory = "meta/bits"\n'},
        {"setup.cfg": "[scriv]\nfragment_directory = meta/bits\n"},
        {".changie.yaml": "changesDir: meta\nunreleasedDir: 'bits'\n"},
    ],
)
def test_fragments_are_where_the_settings_say(settings):
    project("CHANGELOG.md", {**settings, "meta/bits/7.feature": "Oars"})
    assert read(gathered()) == {"CHANGELOG.md", "meta/bits/7.feature=unreleased"}


@pytest.mark.parametrize(
    ("day", "names"),
    [
        ("2031-01-0{}  Ada  <ada@example.org>\n\n\t* ramp.c: Paint.\n\n", {"NEWS.md"}),
        ("2031-01-0{}  Ada Moor\n\n\t* ramp.c: Paint.\n\n", {"NEWS.md"}),
        ("## 2031-01-0{}\n\n- Paint the ramp (abc1234)\n\n", {"NEWS.md"}),
        (f"commit {'a' * 39}{{}}\nAuthor: Ada\nDate:   Mon Jan 6 10:00:00 2031 +0000\n\n    Paint\n\n", {"NEWS.md"}),
        ("## 2031-01-0{}\n\n- The ramp is painted.\n\n", {"NEWS.md", "ChangeLog"}),
    ],
)
def test_a_template_and_a_log_of_commits_are_left_out(day, names):
    commits = "".join(map(day.format, (3, 2, 1)))
    project("NEWS.md {{cookiecutter.name}}/CHANGELOG.md {{cookiecutter.name}}/go.mod", {"ChangeLog": commits})
    assert read(gathered()) == names


@pytest.mark.parametrize(
    ("text", "names", "gaps"),
    [
        ("See the [migration guide](https://example.org/migrate).", {"CHANGELOG.md"}, ["2.0.0"]),
        ("Complete rewrite, see https://example.org/v2.", {"CHANGELOG.md"}, ["2.0.0"]),
        ("Lots is new! The [upgrade notes](https://example.org/n) tell all.", {"CHANGELOG.md"}, ["2.0.0"]),
        ("### Breaking\n\nSee the [guide][g].\n\n[g]: https://example.org/m", {"CHANGELOG.md"}, ["2.0.0"]),
        ("- Fares are in cents; see [how to migrate](https://example.org/m).\n- Oars", {"CHANGELOG.md"}, []),
        ("See the [upgrade guide](wiki/big-upgrade-story.md).", {"CHANGELOG.md", "wiki/big-upgrade-story.md"}, []),
    ],
)
def test_a_release_that_only_points_to_a_guide_has_its_notes_or_a_gap(text, names, gaps):
    project("", {"CHANGELOG.md": f"## 2.0.0\n\n{text}\n\n{NOTE}", "wiki/big-upgrade-story.md": "- Name each pier.\n"})
    result = gathered()
    assert ({one.name for one in result.documents}, [gap.version for gap in result.gaps]) == (names, gaps)


def test_a_guide_with_several_releases_has_no_version_of_its_own():
    steps = "".join(f"### {major}.0.0\n\n- Rig mast {major}.\n\n" for major in (4, 3, 2))
    project("CHANGELOG.md", {"UPGRADE.md": steps, "docs/migrating-from-4-or-5.md": "- Name each pier.\n"})
    assert read(gathered()) == {"CHANGELOG.md", "UPGRADE.md", "docs/migrating-from-4-or-5.md=6.0.0"}


@pytest.mark.parametrize(
    ("section", "is_read"),
    [
        ("Check these files:\n\n- [1.x to 2.x](docs/two.md)\n- [Changelog](log.md)", False),
        ("See the [upgrade guide](https://example.org/upgrade).", False),
        ("- Give fares in cents, see [the guide](docs/two.md).", True),
    ],
)
def test_a_readme_section_that_only_links_is_no_guide(section, is_read):
    project("CHANGELOG.md", {"README.md": f"# Ferry\n\n## Upgrading\n\n{section}\n"})
    assert ("README.md" in read(fetched(start="0.9.0", target="1.0.0"))) == is_read


@pytest.mark.parametrize("sources", [["ferry"], ["quay=ferry/CHANGELOG.md", "quay=ferry/BREAKING-CHANGES.md"]])
def test_a_break_in_both_the_changelog_and_a_guide_shows_once_in_the_words_of_the_guide(sources):
    changes = """
        ## 2.0.0

        - BREAKING: Fares are given in cents.
        - Rework the ramp by @ada in #12 [breaking]
        - Name the piers (#13)
        - Mend a crash that #13 brought
        - Fares are given in writing.
        """
    topics = ("Fares are given in cents", "The ramp no longer folds (#12)", "Each pier must have a name (#13)")
    guide = "# Breaking changes\n\n## v2.0.0\n\n" + "".join(f"### {one}\n\nDo as told.\n\n" for one in topics)
    project("", {"CHANGELOG.md": changes, "BREAKING-CHANGES.md": guide})
    entries = relnotes.view(relnotes.load(*sources)).entries
    assert [one.source for one in entries[:3]] == ["BREAKING-CHANGES.md"] * 3
    assert [one.text for one in entries[3:]] == ["Mend a crash that #13 brought", "Fares are given in writing."]


def test_a_guide_in_the_docs_that_names_no_version_is_read_for_a_range():
    project("CHANGELOG.md", {"docs/upgrading.md": "# Upgrading\n\n- Name each pier.\n"})
    assert read(fetched()) == {"CHANGELOG.md"}
    assert read(fetched(start="0.9.0", target="1.0.0")) == {"CHANGELOG.md", "docs/upgrading.md"}
