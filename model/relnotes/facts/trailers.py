"""The references, authors and SIGs that open or close a note, as opposed to those that its words mention."""

import re
from dataclasses import dataclass, field

_NAME = r"[A-Za-z0-9](?:[\w-]{0,38})(?:\\?\[bot\\?\])?"
_TARGET = r"\((?P<{}>[^()\s]{{0,500}})\)"
_COMMIT_LINK = rf"\[`?[0-9a-f]{{7,40}}`?\]{_TARGET.format('commit')}"
_TOKEN = re.compile(
    r"\[(?:(?i:PR|Pull(?: request)?|Issue|GH)[ -]?#?|[\w./-]{0,80}\\?#|!"
    r"|(?=\d{1,6}\]\([^()\s]{0,200}/(?:pull|issues)/))"
    rf"(?P<linked>\d{{1,9}})\]{_TARGET.format('target')}"
    rf"|{_COMMIT_LINK}"
    rf"|\[\**@(?P<handle>{_NAME})\**\]\([^()\s]*\)"
    rf"|\[(?P<profile>{_NAME})\]\(https://github\.com/(?:apps/)?[\w-]+/?\)"
    r"|\\?\[SIG (?P<sigs>[\w ,-]{1,300})\\?\]"
    r"|<?(?P<url>https?://[^\s()]{1,200}/(?:pull|issues|merge_requests)/(?P<numbered>\d{1,9}))/?>?(?![\w/#])"
    r"|(?:(?:__)?\\?#|(?:GH|gh|PR)[-#])(?P<bare>\d{1,9})(?:__)?(?!\w)"
    rf"|@(?P<author>{_NAME})(?![\w/@-]|\.\w)"
    r"|(?P<link>\]\([^()\s]{0,999}\))"
    r"|(?P<sign>[-–—,.;:!&()\[\]*（），。、]|\\[()\[\]])"
    r"|(?P<code>`[^`]{0,300}`)|(?P<word>[\w'’/#]+(?:[@-][\w'’/#]+)*|\S)"
)
# The Kubernetes tool's trailer is unmistakable, so it counts wherever it stands.
_GENERATED = re.compile(
    r"\(\[#(\d{1,9})\]\(([^()\s]*)\), \[@([^\]\s]{1,60})\]\([^()\s]*\)\)(?: \[SIG ([\w ,-]{1,300})\])?"
)
_MAY_END_IN_TRAILER = re.compile(
    r"[#@]|/(?:pull|issues|commit|merge_requests)/|\[SIG |github\.com/[\w-]+\)|(?:GH|gh)-\d"
)
_MAY_START_WITH_CREDITS = re.compile(r"[\\\[(]{0,3}(?:#\d|`?[0-9a-f]{7}|PR #)|[\w -]{2,13}[#-]\d+: ")
_NAMED_REFERENCE = re.compile(
    r"(?:(?i:(issue|bug|fix(?:e[sd])?)|pull request) #|(bpo-|gh-(?:issue-)?))(\d{1,9}): +(?=\S)"
)
_LEADING_COMMIT = re.compile(rf"{_COMMIT_LINK} (?=[\w*`])(?!Thanks)")
_CAPTION = re.compile(r"[ *_]*(?:related )?(?:issues?|commits?|pull requests?)\b[\w ]{0,40}:[*_]*", re.IGNORECASE)
_ENDS_IN_TITLED_LINK = re.compile(r"\]\((https?://[^()\s]{1,200}/(?:pull|issues)/(\d{1,9}))/?\)\.?$")
_LEADING_HASH = re.compile(r"(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,40}:? (?:- )?")
_OPENS_NOTE = re.compile(r" [A-Z`\[*]")
_CLOSES_ISSUE = frozenset({"closes", "close", "fixes", "resolves", "issue", "issues", "bug", "lp", "refs", "ref"})
_JOINING = _CLOSES_ISSUE | {"by", "in", "via", "and", "thanks", "pr", "prs", "pull", "request", "contributed", "gh"}
# After these, a number or a name is part of the sentence.
_NEEDS_AN_OBJECT = frozenset(
    {"see", "of", "to", "for", "from", "with", "the", "a", "as", "on", "is", "now", "like", "revert"}
)
_OPENERS, _CLOSERS = ("(", "[", "\\(", "\\[", "（"), (")", "]", "\\)", "\\]", "）")
_LONGEST_TRAILER = 1500


@dataclass(slots=True)
class Credits:
    refs: list[int] = field(default_factory=list)
    pulls: list[int] = field(default_factory=list)
    authors: list[str] = field(default_factory=list)
    groups: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)

    def add_reference(self, number: str, url: str | None, is_issue: bool = False) -> None:
        self.refs.append(int(number))
        if "/pull/" in (url or "") or not (is_issue or "/issues/" in (url or "")):
            self.pulls.append(int(number))
        self.add_link(url)

    def add_link(self, url: str | None) -> None:
        if url and url.startswith(("http://", "https://")):
            self.links.append(url)

    def add_sigs(self, names: str) -> None:
        self.groups += [group_name(name) for name in re.split(r",? and |, *", names) if name.strip()]


def group_name(name: str) -> str:
    return "-".join(name.lower().replace("\\", "").split())


def take_trailer(line: str, credits: Credits) -> str:
    """Move the trailer of one line into `credits`, and return the rest."""
    if "([#" in line:
        for number, url, author, sigs in _GENERATED.findall(line):
            credits.add_reference(number, url)
            credits.authors.append(author)
            if sigs:
                credits.add_sigs(sigs)
        line, count = _GENERATED.subn("", line)
        if count:
            return line.rstrip()
    start = max(0, len(line) - _LONGEST_TRAILER)
    if not _MAY_END_IN_TRAILER.search(line, start):
        return line
    tokens = list(_TOKEN.finditer(line, start))
    first = _trailer_start(tokens)
    if first is None:
        if titled := _ENDS_IN_TITLED_LINK.search(line, start):
            credits.add_reference(titled[2], titled[1])
        return line
    is_object = first > 0 and tokens[first - 1][0].lower() in _NEEDS_AN_OBJECT and tokens[first].lastgroup != "sign"
    if is_object and tokens[first].lastgroup == "author" and first == len(tokens) - 1:
        return line
    _collect(tokens[first:], credits)
    if is_object:
        first = next((n for n in range(first + 1, len(tokens)) if tokens[n][0] in (*_OPENERS, "by")), len(tokens))
    return line[: tokens[first].start()].rstrip(" ,;-–—，") if first < len(tokens) else line


def is_caption(rest: str) -> bool:
    """Whether all that a trailer left of its line is a caption such as "Related issues:" or "Fixes"."""
    return rest.strip(" :").lower() in _CLOSES_ISSUE or bool(_CAPTION.fullmatch(rest))


def take_label_credits(body: str, credits: Credits) -> str:
    """Move the references, hashes and thanks that some tools put first into `credits`, and return the rest."""
    if not _MAY_START_WITH_CREDITS.match(body):
        return body
    if named := _NAMED_REFERENCE.match(body):
        credits.add_reference(named[3], None, is_issue=bool(named[1] or named[2]))
        return body if body[0] in "Ff" else body[named.end() :]  # "Fix #12:" also says what was done
    if commit := _LEADING_COMMIT.match(body):
        credits.add_link(commit["commit"])
        return body[commit.end() :]
    if commit := _LEADING_HASH.match(body):
        return body[commit.end() :]
    tokens, end, depth = [], 0, 0
    for token in _TOKEN.finditer(body[:_LONGEST_TRAILER].partition("\n")[0]):
        if (
            not _is_credit(token)
            and not (token["sign"] and token[0] != "*")
            and token[0].lower() not in ("thanks", "pr")
        ):
            break
        tokens.append(token)
        depth += (token[0] in _OPENERS) - (token[0] in _CLOSERS)
        following = body[token.end() : token.end() + 2]
        is_delimiter = token[0] in (":", "-", "–", "—", *_CLOSERS) or (token["linked"] and _OPENS_NOTE.match(following))
        if depth == 0 and is_delimiter and following.startswith(" "):
            end = len(tokens)
    if not any(map(_is_credit, tokens[:end])):
        return body
    _collect(tokens[:end], credits)
    return body[tokens[end - 1].end() :].lstrip(" ")


def _is_credit(token: re.Match[str]) -> bool:
    return token.lastgroup not in ("sign", "code", "word", "link")


def _trailer_start(tokens: list[re.Match[str]]) -> int | None:
    """Walk back over credits and the words that join them, to the earliest place where brackets balance."""
    start, depth, seen_credit, bracketed_reference = None, 0, False, False
    for index in range(len(tokens) - 1, -1, -1):
        token = tokens[index]
        text = token[0].lower()
        depth += (text in _CLOSERS) - (text in _OPENERS)
        if _is_credit(token):
            if depth == 0 and bracketed_reference and token.lastgroup == "bare":
                break  # a colour or an older issue, just before the real trailer
            seen_credit = True
            bracketed_reference |= depth > 0 and token.lastgroup in ("bare", "target")
        elif text == "to" and index and tokens[index - 1][0].lower() == "thanks":
            continue
        elif not token["sign"] and (text not in _JOINING or not seen_credit):
            break
        if depth < 0:
            break
        if seen_credit and depth == 0 and _may_open_trailer(tokens, index):
            start = index
    return start


def _may_open_trailer(tokens: list[re.Match[str]], index: int) -> bool:
    """A joining word opens one only where it cannot be the end of a sentence, as in "Minor bug fixes #12"."""
    token, text = tokens[index], tokens[index][0].lower()
    if not token["word"]:
        closes_emphasis = text == "*" and token.string[token.start() - 1 : token.start()].strip()
        return _is_credit(token) or (text in (*_OPENERS, "*") and not closes_emphasis)
    following = tokens[index + 1]
    if text in ("by", "via", "thanks", "contributed") or (text in ("in", "pr") and following.lastgroup != "bare"):
        return following[0] not in (*_OPENERS, ".", ",")
    return index > 0 and bool(tokens[index - 1]["sign"]) and text != "and"


def _collect(tokens: list[re.Match[str]], credits: Credits) -> None:
    is_issue = False
    for token in tokens:
        if token["word"]:
            is_issue = token[0].lower() in _CLOSES_ISSUE or (is_issue and token[0] == "and")
        elif number := token["linked"] or token["numbered"] or token["bare"]:
            credits.add_reference(number, token["target"] or token["url"], is_issue)
        elif author := token["handle"] or token["profile"] or token["author"]:
            credits.authors.append(author.replace("\\", ""))
        elif token["sigs"]:
            credits.add_sigs(token["sigs"])
        elif token[0] in _CLOSERS:
            is_issue = False
        else:
            credits.add_link(token["commit"])
