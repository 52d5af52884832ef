"""The kind and scope of a note, from its section or from a label at its start."""

import re
from functools import lru_cache
from typing import NamedTuple

from relnotes.facts.trailers import group_name

# The first match wins, so "Security fixes" is security and "Removed deprecated flags" is a removal.
_SECTION_KINDS = tuple(
    (kind, re.compile(pattern, re.IGNORECASE))
    for kind, pattern in (
        ("known-issue", r"known (?:issue|bug|problem|limitation|regression)|已知问题|既知の"),
        ("other", r"^other \(|contributor|committers|^thanks|acknowledg|non-breaking"),
        (
            "breaking",
            r"breaking|incompatib|a[bp]i breaks|compatibility notes|^major changes$|破坏性|非兼容|不兼容|破壊的|非互換",
        ),
        (
            "security",
            r"^\W*(?:important |critical )?security\b(?! (?:context|group|polic))"
            r"|vulnerab|security (?:fix|update|advisor|issue)|安全|セキュリティ|脆弱性",
        ),
        ("dependency", r"\bdependenc(?:y|ies)\b|^\W*deps\b|vendored|依赖|依存"),
        ("removal", r"^\W*(?:removed|removals?|dropped|deleted)\b(?! (?:and|&) deprec)|移除|删除|削除"),
        ("deprecation", r"deprecat|弃用|废弃|非推奨"),
        ("removal", r"\bremov(?:ed|als?)\b"),
        ("api", r"\bapi[- ]changes?\b|^\W*(?:\w+ )?apis?$"),
        ("performance", r"\bperf(?:ormance)?\b|optimi[sz]ation|性能|パフォーマンス"),
        ("fix", r"\b(?:bug|hot)?fix(?:es|ed)?\b|\bbugs?\b|regression|^patch(?:es| changes)$|修复|修正"),
        ("docs", r"\bdoc(?:s|umentation)?\b|文档|ドキュメント"),
        (
            "feature",
            r"\bfeat(?:ures?)?\b(?! gate| flag)|\badd(?:ed|itions)\b|enhancement|^\W*new\b|^minor changes$"
            r"|新特性|新增|新功能|追加|新機能",
        ),
        (
            "change",
            r"^\W*(?:changed?|changes)\W*$|improve|refactor|behaviou?r|\breverts?\b|\bupdate[sd]$|优化|变更|改进|変更|改善",
        ),
    )
)
# Their sub-headings, such as "Added" under "Dependencies", do not change the kind.
_OUTER_KINDS = ("known-issue", "breaking", "security", "dependency")
_LABEL_KINDS = {
    word: kind
    for kind, words in {
        "breaking": "breaking,breaking change,breaking changes,incompatible,backwards incompatible,"
        "semver-major,破坏性变更",
        "security": "security,security fix,sec,安全",
        "deprecation": "deprecated,deprecation,deprecations,deprecate,弃用,非推奨",
        "removal": "removed,removal,remove,移除,删除,削除",
        "api": "api change,api-change",
        "feature": "feat,feature,features,new,new feature,new features,add,added,enhancement,enhancements,enh,"
        "semver-minor,新增,新功能,追加",
        "change": "change,changed,improvement,improvements,improved,refactor,revert,update,updated,优化,变更,変更",
        "fix": "fix,fixed,fixes,bug,bugfix,bugfixes,bug fix,bug fixes,hotfix,workaround,修复,修正",
        "performance": "perf,performance",
        "docs": "doc,docs,documentation,文档",
        "dependency": "deps,deps-dev,dev deps,dependency,dependencies",
        "known-issue": "known issue",
        "other": "chore,ci,build,test,tests,style,misc",
    }.items()
    for word in words.split(",")
}
_EMPHASIS = r"[*_]{0,2}"
_LEADING_EMOJI = re.compile(r"^(?::\w+: |[^\x00-\u2000\w【]+ ?)")  # 🐛 or :bug:
_BRACKETED_WORD = r"\\?[\[(【]\s?(?P<word>[^\[\]()【】\\]{2,30}?)\s?\\?[\])】]"
_TAG = re.compile(rf"{_EMPHASIS}{_BRACKETED_WORD}{_EMPHASIS}(?![(\[]):? *")  # [BUGFIX], but not [a link](…)
_TYPE = r"(?P<word>[^\W\d_]+(?:[ -][A-Za-z]+)?)"  # feat, Bug fix
_SCOPE = r"\((?P<scope>[^()]{1,40})\)"  # (deck)
_END_OF_LABEL = r"[:：]|(?<=\*\*) ?-| - |(?<=\) )(?=\w)"  # a colon, a dash, or just a space after a scope
_COMMIT_TYPE = re.compile(rf"{_EMPHASIS}{_TYPE}(?:{_SCOPE})?(?P<bang>!)?{_EMPHASIS} ?(?:{_END_OF_LABEL})")
_BOLD_NAME = r"\*\*(?P<scope>[\w@./,\\ -]{1,40})(?::\*\*|\*\*:)"  # **deck:**
_ITALIC_NAME = r"\*\((?P<short>[\w@./, -]{1,40})\)\*"  # *(deck)*
_BOLD_SCOPE = re.compile(f"{_BOLD_NAME}|{_ITALIC_NAME}")
_BUMP = re.compile(r"\W{0,3}(?:bump(?:ed|s)?|(?:updated?|upgraded?) dependenc(?:y|ies))\b", re.IGNORECASE)
_CALL_OUTS = frozenset({"note", "warning", "tip", "info", "important", "caution", "danger"})
_SIG_SECTION = re.compile(r"SIG[ -]([\w -]{2,30})", re.IGNORECASE)


class Label(NamedTuple):
    kind: str | None = None
    scopes: tuple[str, ...] = ()
    is_tag: bool = False  # like [BUGFIX], which is meant, whereas "Fix:" may be just how a sentence starts


@lru_cache(maxsize=4096)
def section_kind(title: str) -> str | None:
    return next((kind for kind, pattern in _SECTION_KINDS if pattern.search(title[:200])), None)


def read_label(body: str) -> Label:
    """Read `[BUGFIX]`, `Security:`, `feat(scope)!:`, `**scope:**` and `*(scope)*`."""
    start, kind = _LEADING_EMOJI.sub("", body[:120]), None
    if not _BOLD_SCOPE.match(start) and (tag := _TAG.match(start)):
        kind, start = _LABEL_KINDS.get(tag["word"].lower().strip("*")), start[tag.end() :]
    if (commit := _COMMIT_TYPE.match(start)) and (named := _LABEL_KINDS.get(commit["word"].lower())):
        scopes = _scopes(commit["scope"])
        named = "dependency" if {"deps", "deps-dev"}.intersection(scopes) and named == "other" else named
        return Label("breaking" if commit["bang"] else kind or named, scopes)
    if bold := _BOLD_SCOPE.match(start):
        is_breaking = "[**breaking**]" in start
        return Label("breaking" if is_breaking else kind, _scopes(bold["scope"] or bold["short"]))
    return Label(kind, is_tag=bool(re.match(r"\[[A-Z]+\]", body)))


def find_kind(section: tuple[str, ...], label: Label, text: str) -> str:
    kind = kind_of_sections(section)
    if label.kind and (kind in (None, "other", "change") or label.is_tag):
        return label.kind
    if text.startswith("Updated dependencies"):
        return "dependency"
    if kind in (None, "other") and _BUMP.match(text):
        return "dependency"
    return kind or "other"


@lru_cache(maxsize=4096)
def kind_of_sections(section: tuple[str, ...]) -> str | None:
    kinds = [kind for title in section if (kind := section_kind(title))]
    return next((kind for kind in kinds if kind in _OUTER_KINDS), kinds[-1] if kinds else None)


def sig_of_section(section: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(group_name(match[1]) for title in section if (match := _SIG_SECTION.fullmatch(title)))


def _scopes(text: str | None) -> tuple[str, ...]:
    """Bold words before a colon are a scope only if they look like one, and not like "Note" or a phrase."""
    names = [name.strip() for name in (text or "").split(",")]
    return tuple(group_name(name) for name in names if name and name.lower() not in _CALL_OUTS and name.count(" ") < 2)
