"""The kind that a section's title gives to the notes under it."""

import re
from functools import lru_cache

from relnotes.facts.vocabulary import EMOJI_KINDS, LABEL_KINDS, TRANSLATED_KINDS, TRANSLATED_STEMS
from relnotes.text.patterns import regex

_START = r"^\W*"
_BREAKING = r"breaking|incompatib|\b(?:a[bp]i|bc) breaks?\b|compatibility notes|that (?:may |might |can |could )?break"
_NOT_BREAKING = r"\b(?:non?|not)[- ](?:\w+[- ])?(?:breaking|incompatib)|(?:line|word|circuit|tie)[- ]breaking"
_SECURITY_ALONE = rf"{_START}(?:important |critical )?security\b(?! (?:context|group|polic))"
_UPKEEP = r"(?:miscellaneous )?chores?|ci|continuous integration|tests|testing|automation|housekeeping"
_FAULTS = r"issue|bug|problem|limitation|regression|defect"
_REMOVED_ALONE = rf"{_START}(?:removed|removals?|dropped|deleted)\b(?! (?:and|&) deprec)"

# The first match wins, so "Security fixes" is security and "Removed deprecated flags" is a removal.
# Each row has a kind, a pattern for English titles, and the words that say the same in Chinese and Japanese ones.
_TITLES = (
    ("fix", rf"{_START}(?:fixed|resolved) known|known \w+ (?:fixed|resolved)", ""),
    ("known-issue", rf"known[- ](?:{_FAULTS})|{_START}(?:outstanding|unresolved) (?:{_FAULTS})", "已知问题 既知の"),
    ("other", rf"{_START}(?:{_UPKEEP})(?:(?:,| and| &|/) ?(?:{_UPKEEP}))*(?: changes)?\W*$", ""),
    ("other", rf"^other \(|contributor|committers|^thanks|acknowledg|{_NOT_BREAKING}", ""),
    ("breaking", rf"{_BREAKING}|^major changes$", "破坏性 破壞性 非兼容 不兼容 不相容 破壊的 非互換"),
    (
        "security",
        rf"{_SECURITY_ALONE}|vulnerab|security (?:fix|update|advisor|issue)",
        "安全 セキュリティ 脆弱性",
    ),
    ("dependency", rf"\bdependenc(?:y|ies)\b|{_START}deps\b|vendored", "依赖 依存"),
    ("removal", _REMOVED_ALONE, "移除 删除 削除"),
    ("deprecation", r"deprecat", "弃用 废弃 非推奨"),
    ("removal", r"\bremov(?:ed|als?)\b", ""),
    ("api", rf"\bapi[- ]changes?\b|{_START}(?:\w+ )?apis?$", ""),
    ("performance", r"\bperf(?:ormance)?\b|optimi[sz]ation", "性能 パフォーマンス"),
    ("fix", r"\b(?:bug|hot)?fix(?:es|ed)?\b|\bbugs?\b|regression|^patch(?:es| changes)$", "修复 修復 修正"),
    ("docs", r"\bdoc(?:s|umentation)?\b", "文档 ドキュメント"),
    (
        "feature",
        rf"\bfeat(?:ures?)?\b(?! gate| flag)|\badd(?:ed|itions)\b|enhancement|{_START}new\b|^minor changes$",
        "新特性 新增 新功能 追加 新機能",
    ),
    (
        "change",
        rf"{_START}(?:changed?|changes)\W*$|improve|refactor|behaviou?r|\breverts?\b|\bupdate[sd]$",
        "优化 变更 改进 変更 改善",
    ),
)
# Keys of YAML notes that would mean something else as a heading, where "Issues" lists those that were closed.
_YAML_KEYS = {"issues": "known-issue", "major_changes": "change"}
# Their sub-headings, such as "Added" under "Dependencies", do not change the kind.
_OUTER_KINDS = ("known-issue", "breaking", "security", "dependency")
_LONGEST_TRANSLATED = 4  # words
_SHORT_CODE = regex(r":\w+:")
_WORD = regex(r"[^\W\d_]+")


@lru_cache(maxsize=4096)
def section_kind(title: str) -> str | None:
    """The kind that one title names, by its words or else by its emoji."""
    if title in _YAML_KEYS:
        return _YAML_KEYS[title]
    plain = plain_title(title)
    words = _WORD.findall(plain)
    return (
        TRANSLATED_KINDS.get(" ".join(words))
        or _kind_by_pattern(plain)
        or _kind_of_label(words)
        or _kind_of_stems(words)
        or _kind_of_first_words(words)
        or _kind_of_emoji(title, words)
    )


@lru_cache(maxsize=4096)
def kind_of_sections(section: tuple[str, ...]) -> str | None:
    """The kind that nested titles give together: as a rule, the innermost."""
    kinds = [kind for title in section if (kind := section_kind(title))]
    return next((kind for kind in kinds if kind in _OUTER_KINDS), kinds[-1] if kinds else None)


def plain_title(title: str) -> str:
    """A title as the patterns expect it: ":bug: Known_Issues" becomes "known issues"."""
    title = title[:200].replace(":warning:", "⚠").replace(":rotating_light:", "🚨")
    return _SHORT_CODE.sub("", title).replace("_", " ").strip().lower()


def _kind_by_pattern(plain: str) -> str | None:
    for kind, english, others in _TITLES:
        if re.search(english, plain) or (not plain.isascii() and any(word in plain for word in others.split())):
            return kind
    return None


def _kind_of_label(words: list[str]) -> str | None:
    """A title such as "remove" means what the label does. "Misc" means nothing, and leaves it to the notes."""
    kind = LABEL_KINDS.get(" ".join(words))
    return None if kind == "other" else kind


def _kind_of_stems(words: list[str]) -> str | None:
    """The kind of a short title such as "Entfernte Funktionen"."""
    title = f" {' '.join(words)}" if len(words) <= _LONGEST_TRANSLATED else ""
    return next((kind for kind, stems in TRANSLATED_STEMS for stem in stems.split() if f" {stem}" in title), None)


def _kind_of_first_words(words: list[str]) -> str | None:
    """The kind of a title such as "Corrections de bogues", which only starts with a known name."""
    starts = (" ".join(words[:count]) for count in (3, 2, 1))
    return next((TRANSLATED_KINDS[start] for start in starts if start in TRANSLATED_KINDS), None)


def _kind_of_emoji(title: str, words: list[str]) -> str | None:
    """Beside other words an emoji may be decoration, so "🔒 Sign-in" is no security section."""
    kind = next((kind for emoji, kind in EMOJI_KINDS.items() if emoji in title), None)
    is_decoration = len(words) > 2 or (words and kind in ("security", "deprecation", "dependency"))
    return None if is_decoration else kind
