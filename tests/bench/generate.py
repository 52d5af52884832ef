"""Invented notes."""

import random

_SYLLABLES = "ka lo mi ren tor vas pel dun sho gri bex nal om ite ser con pro de ing er".split()  # noqa: SIM905
_VERBS = ["Fixed", "Added", "Updated", "Improved", "Fixed", "Added", "Removed", "Deprecated", "Changed", "Fixed"]
_SECTIONS = ["API Change", "Feature", "Bug or Regression", "Other (Cleanup or Flake)"]
_COMMON = "the a of to in for when is server client controller volume node flag metric request default".split()  # noqa: SIM905


def generate(folder, megabytes):
    """Files in the style of a large project, with branches, backports and download tables."""
    chance = random.Random(1)
    rare = _rare_words(chance, 3000 * megabytes)
    written, minor, pull, backports = 0, 0, 1000, []
    while written < megabytes * 1_000_000:
        minor += 1
        releases = []
        for patch in range(12):
            lines = [f"# v1.{minor}.{patch}", "", "## Downloads", "", "filename | sha512 hash", "--- | ---"]
            lines += [
                f"[tool-{n}.tar.gz](https://example.org/{n}.tar.gz) | `{chance.randbytes(64).hex()}`" for n in range(20)
            ]
            lines += [
                "",
                f"## Changelog since v1.{minor}.{patch - 1}" if patch else f"## Changelog since v1.{minor - 1}.0",
            ]
            for section in _SECTIONS:
                lines += ["", f"### {section}", ""]
                for _ in range(8 if patch else 100):
                    pull += 1
                    text = backports.pop() if backports and not patch else _sentence(chance, rare)
                    backports += [text] if patch and chance.random() < 0.3 else []
                    author = chance.choice(rare[:400])
                    lines.append(
                        f"- {text} ([#{pull}](https://github.com/example-org/bench/pull/{pull}), "
                        f"[@{author}](https://example.org/{author})) [SIG {chance.choice(_COMMON[8:]).title()}]"
                    )
            releases.append("\n".join(lines))
        written += (folder / f"CHANGELOG-1.{minor}.md").write_text("\n\n".join(reversed(releases)) + "\n")


def plain_changelog(name, notes, seed, notes_per_release=10):
    """One line of releases, newest first."""
    chance = random.Random(seed)
    rare, lines = _rare_words(chance, 3000), []
    for number in range(notes):
        if number % notes_per_release == 0:
            lines.append(f"\n## 1.{(notes - number) // notes_per_release}.0\n\n")
        pull = notes - number
        lines.append(f"- {_sentence(chance, rare)} ([#{pull}](https://github.com/example-org/{name}/pull/{pull}))\n")
    return "".join(lines)


def _rare_words(chance, count):
    return ["".join(chance.choices(_SYLLABLES, k=chance.randint(2, 4))) for _ in range(count)]


def _sentence(chance, rare):
    words = [
        chance.choice(_COMMON) if chance.random() < 0.55 else rare[int(len(rare) * chance.random() ** 4)]
        for _ in range(chance.randint(6, 28))
    ]
    if chance.random() < 0.4:
        words.insert(2, f"`--{'-'.join(chance.choices(rare[:2000], k=3))}`")
    return f"{chance.choice(_VERBS)} {' '.join(words)}."
