"""Take the credits off the start and the end of a note.

In "Like #5, knots hold (#7, @ada)", the trailer is "(#7, @ada)". The #5 is part of the sentence, and stays.
"""

import re
from functools import lru_cache

from relnotes.facts.credit_tokens import CLOSERS, COMMIT_LINK, OPENERS, TOKEN, Token, is_credit
from relnotes.text.patterns import regex

# Kubernetes writes "([#7](…), [@ada](…)) [SIG Node]". That is unmistakable, so it counts wherever it stands.
_PULL_AND_AUTHOR = r"\(\[#(\d{1,9})\]\(([^()\s]*)\), \[@([^\]\s]{1,60})\]\([^()\s]*\)\)"
_GENERATED = regex(rf"{_PULL_AND_AUTHOR}(?: \[SIG ([\w ,-]{{1,300}})\])?")
_ENDS_IN_TITLED_LINK = regex(r"\]\((https?://[^()\s]{1,200}/(?:pull|issues)/(\d{1,9}))/?\)\.?$")
_CAPTION = regex(r"[ *_]*(?:related )?(?:issues?|commits?|pull requests?)\b[\w ]{0,40}:[*_]*", re.IGNORECASE)

# Quick tests, which spare most lines the tokens.
_MAY_END_IN_TRAILER = regex(r"#|@|/(?:pull|issues|commit|merge_requests)/|\[SIG |github\.com/[\w-]+\)|GH-\d|gh-\d")
_MAY_START_WITH_CREDITS = regex(r"[\\\[(]{0,3}(?:#\d|`?[0-9a-f]{7}|PR #)|[\w -]{2,13}[#-]\d+: ")

_REFERENCE_WORD = r"(?i:(?P<issue>issue|bug|fix(?:e[sd])?)|pull request) #"  # Issue #7:
_TRACKER_PREFIX = r"(?P<tracker>bpo-|gh-(?:issue-)?)"  # gh-7:
_LEADING_REFERENCE = regex(rf"(?:{_REFERENCE_WORD}|{_TRACKER_PREFIX})(?P<number>\d{{1,9}}): +(?=\S)")
_LEADING_COMMIT = regex(rf"{COMMIT_LINK} (?=[\w*`])(?!Thanks)")
_LEADING_HASH = regex(r"(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,40}:? (?:- )?")  # has both digits and letters
_OPENS_NOTE = regex(r" (?:[A-Z`\[*]|[a-z]{2,10}(?:\([^()]{1,40}\))?!?: )")  # a capital, markup or "fix: "

_CLOSES_ISSUE = frozenset({"closes", "close", "fixes", "resolves", "issue", "issues", "bug", "lp", "refs", "ref"})
_JOINING = _CLOSES_ISSUE | {"by", "in", "via", "and", "thanks", "pr", "prs", "pull", "request", "contributed", "gh"}
_IN_TRAILER = _JOINING | {"to"}  # "thanks to"
# After these, a number or a name is part of the sentence.
_NEEDS_AN_OBJECT = frozenset(
    {"see", "of", "to", "for", "from", "with", "the", "a", "as", "on", "is", "now", "like", "revert"}
)
_LONGEST_TRAILER = 1500


class Credits:
    """What the trailers of one note name. `pulls` are those `refs` that are not known to be issues."""

    __slots__ = ("authors", "groups", "links", "pulls", "refs")

    def __init__(self) -> None:
        # Each is a set that keeps its order.
        self.refs: dict[int, None] = {}
        self.pulls: dict[int, None] = {}
        self.authors: dict[str, None] = {}
        self.groups: dict[str, None] = {}
        self.links: dict[str, None] = {}

    def add_reference(self, digits: str, url: str | None, is_issue: bool = False) -> None:
        number, url = int(digits), url or ""
        self.refs[number] = None
        if "/pull/" in url or not (is_issue or "/issues/" in url):
            self.pulls[number] = None
        self.add_link(url)

    def add_link(self, url: str | None) -> None:
        if url and url.startswith(("http://", "https://")):
            self.links[url] = None

    def add_sigs(self, names: str) -> None:
        self.groups |= _sig_names(names)


def group_name(name: str) -> str:
    """The spelling that queries use: "API Machinery" becomes "api-machinery"."""
    return "-".join(name.lower().replace("\\", "").split())


@lru_cache(maxsize=1024)
def _sig_names(names: str) -> dict[str, None]:
    return dict.fromkeys(group_name(name) for name in re.split(r",? and |, *", names) if name.strip())


def take_trailer(line: str, credits: Credits) -> str:
    """Move the trailer of one line into `credits`, and return the rest."""
    if "#" in line and (rest := _take_generated(line, credits)) is not None:
        return rest
    start = max(0, len(line) - _LONGEST_TRAILER)
    sign_of_credit = _MAY_END_IN_TRAILER.search(line, start)
    if not sign_of_credit:
        return line
    tokens = list(TOKEN.finditer(line, _last_plain_word(line, start, sign_of_credit.start())))
    first = _trailer_start(tokens)
    if first is None:
        if titled := _ENDS_IN_TITLED_LINK.search(line, start):  # [Knots hold](…/pull/7)
            credits.add_reference(titled[2], titled[1])
        return line
    if _completes_sentence(tokens, first):
        return _take_after_object(line, tokens[first:], credits)
    _collect(tokens[first:], credits)
    return _text_before(tokens[first])


def is_caption(rest: str) -> bool:
    """Whether all that a trailer left of its line is a caption such as "Related issues:" or "Fixes"."""
    return rest.strip(" :").lower() in _CLOSES_ISSUE or bool(_CAPTION.fullmatch(rest))


def take_label_credits(body: str, credits: Credits) -> str:
    """Move the references, hashes and thanks that some tools put first into `credits`, and return the rest."""
    if not _MAY_START_WITH_CREDITS.match(body):
        return body
    if named := _LEADING_REFERENCE.match(body):
        credits.add_reference(named["number"], None, is_issue=bool(named["issue"] or named["tracker"]))
        return body if body[0] in "Ff" else body[named.end() :]  # "Fix #12:" also says what was done
    if commit := _LEADING_COMMIT.match(body):
        credits.add_link(commit["commit"])
        return body[commit.end() :]
    if commit := _LEADING_HASH.match(body):
        return body[commit.end() :]
    tokens = _leading_tokens(body)
    if not any(map(is_credit, tokens)):
        return body
    _collect(tokens, credits)
    return body[tokens[-1].end() :].lstrip(" ")


def _take_generated(line: str, credits: Credits) -> str | None:
    """The line without its Kubernetes trailers, or None if it has none."""
    rest, *found = _GENERATED.split(line)  # each trailer gives its four groups, then the text after it
    for index in range(0, len(found), 5):
        number, url, author, sigs, following = found[index : index + 5]
        credits.add_reference(number, url)
        credits.authors[author] = None
        if sigs:
            credits.add_sigs(sigs)
        rest += following
    return rest.rstrip() if found else None


def _last_plain_word(line: str, start: int, end: int) -> int:
    """Where tokens can begin: no trailer reaches back past a word of the sentence, so earlier ones do not matter."""
    for word in reversed(line[start:end].split(" ")):
        end -= len(word)
        if word.isalpha() and word.lower() not in _IN_TRAILER and line[end + len(word)] == " ":
            is_code = line.count("`", start, end) % 2
            return start if is_code else end
        end -= 1
    return start


def _completes_sentence(tokens: list[Token], index: int) -> bool:
    """Whether the sentence needs this token, as "see #7" needs its number."""
    return index > 0 and tokens[index - 1][0].lower() in _NEEDS_AN_OBJECT and tokens[index].lastgroup != "sign"


def _take_after_object(line: str, trailer: list[Token], credits: Credits) -> str:
    """Of "Kudos to @ada (#7)", credit both, but cut only "(#7)"."""
    if len(trailer) == 1 and trailer[0].lastgroup == "author":  # "Add support for @media" names nobody
        return line
    _collect(trailer, credits)
    return next((_text_before(token) for token in trailer[1:] if token[0] in (*OPENERS, "by")), line)


def _text_before(token: Token) -> str:
    return token.string[: token.start()].rstrip(" ,;-–—，")


def _leading_tokens(body: str) -> list[Token]:
    """The credits and signs that open the note, up to the last delimiter among them: "#7 Thanks @ada! -"."""
    tokens, end, depth = [], 0, 0
    for token in TOKEN.finditer(body[:_LONGEST_TRAILER].partition("\n")[0]):
        if not _may_lead(token):
            break
        tokens.append(token)
        depth += (token[0] in OPENERS) - (token[0] in CLOSERS)
        if depth == 0 and _is_delimiter(token):
            end = len(tokens)
    return tokens[:end]


def _may_lead(token: Token) -> bool:
    return is_credit(token) or bool(token["sign"] and token[0] != "*") or token[0].lower() in ("thanks", "pr")


def _is_delimiter(token: Token) -> bool:
    """Whether the note's own words can begin after this token."""
    if token["linked"]:
        return bool(_OPENS_NOTE.match(token.string, token.end()))
    return token[0] in (":", "-", "–", "—", *CLOSERS) and token.string.startswith(" ", token.end())


def _trailer_start(tokens: list[Token]) -> int | None:
    """Walk back over credits and the words that join them, to the earliest place where brackets balance."""
    start, depth, seen_credit, bracketed_reference = None, 0, False, False
    for index in range(len(tokens) - 1, -1, -1):
        token = tokens[index]
        depth += (token[0] in CLOSERS) - (token[0] in OPENERS)
        if is_credit(token):
            if depth == 0 and bracketed_reference and token.lastgroup == "bare":
                break  # a colour or an older issue, just before the real trailer: "#204060 (#7)"
            seen_credit = True
            bracketed_reference |= depth > 0 and token.lastgroup in ("bare", "target")
        elif not _may_join_credits(tokens, index, seen_credit):
            break
        if depth < 0:
            break
        if seen_credit and depth == 0 and _may_open_trailer(tokens, index):
            start = index
    return start


def _may_join_credits(tokens: list[Token], index: int, before_credit: bool) -> bool:
    """Signs may, and so may words such as "by" and "thanks to"."""
    text = tokens[index][0].lower()
    if text == "to":
        return index > 0 and tokens[index - 1][0].lower() == "thanks"
    return bool(tokens[index]["sign"]) or (before_credit and text in _JOINING)


def _may_open_trailer(tokens: list[Token], index: int) -> bool:
    """A joining word opens one only where it cannot be the end of a sentence, as it is in "Minor bug fixes #12"."""
    token, text = tokens[index], tokens[index][0].lower()
    if not token["word"]:
        closes_emphasis = text == "*" and token.string[token.start() - 1 : token.start()].strip()
        return is_credit(token) or (text in (*OPENERS, "*") and not closes_emphasis)
    following = tokens[index + 1]
    if text in ("by", "via", "thanks", "contributed") or (text in ("in", "pr") and following.lastgroup != "bare"):
        return following[0] not in (*OPENERS, ".", ",")
    return index > 0 and bool(tokens[index - 1]["sign"]) and text != "and"


def _collect(tokens: list[Token], credits: Credits) -> None:
    """Add what the tokens name to `credits`. A number after "closes" or "fixes" is an issue."""
    is_issue = False
    for token in tokens:
        if token["word"]:
            is_issue = token[0].lower() in _CLOSES_ISSUE or (is_issue and token[0] == "and")
        elif number := token["linked"] or token["numbered"] or token["bare"]:
            credits.add_reference(number, token["target"] or token["url"], is_issue)
        elif author := token["handle"] or token["profile"] or token["author"]:
            credits.authors[author.replace("\\", "")] = None
        elif token["sigs"]:
            credits.add_sigs(token["sigs"])
        elif token[0] in CLOSERS:
            is_issue = False
        else:
            credits.add_link(token["commit"])
