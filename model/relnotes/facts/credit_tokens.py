"""Split a line into credits (references, commits, authors and SIGs), and the words and signs around them."""

import re

from relnotes.text.patterns import regex

Token = re.Match[str]

OPENERS = ("(", "[", "\\(", "\\[", "（")
CLOSERS = (")", "]", "\\)", "\\]", "）")

_LOGIN = r"[A-Za-z0-9][\w-]{0,38}(?:\\?\[bot\\?\])?"  # ada, renovate[bot]
_ADDRESS = r"[^()\s]{0,500}"

# What stands before the number in the text of a link.
_NAMED_PREFIX = r"(?i:PR|Pull(?: request)?|Issue|GH)[ -]?#?"  # [PR 7], [GH-7]
_SIGN_PREFIX = r"[\w./-]{0,80}\\?#|!"  # [#7], [boats/ferry#7], [!7]
_NO_PREFIX = r"(?=\d{1,6}\]\([^()\s]{0,200}/(?:pull|issues)/)"  # [7](…/pull/7)

_LINKED_REFERENCE = (
    rf"\[(?:{_NAMED_PREFIX}|{_SIGN_PREFIX}|{_NO_PREFIX})(?P<linked>\d{{1,9}})\]\((?P<target>{_ADDRESS})\)"
)
COMMIT_LINK = rf"\[`?[0-9a-f]{{7,40}}`?\]\((?P<commit>{_ADDRESS})\)"  # [`abc1234`](…)
_LINKED_HANDLE = rf"\[\**@(?P<handle>{_LOGIN})\**\]\([^()\s]*\)"  # [@ada](…)
_LINKED_PROFILE = rf"\[(?P<profile>{_LOGIN})\]\(https://github\.com/(?:apps/)?[\w-]+/?\)"  # [ada](…/ada)
_SIGS = r"\\?\[SIG (?P<sigs>[\w ,-]{1,300})\\?\]"  # [SIG Node and Storage]
_REFERENCE_URL = (  # <https://example.org/ferry/pull/7>
    r"<?(?P<url>https?://[^\s()]{1,200}/(?:pull|issues|merge_requests)/(?P<numbered>\d{1,9}))/?>?(?![\w/#])"
)
_BARE_REFERENCE = r"(?:(?:__)?\\?(?<!&)#|(?:GH|gh|PR)[-#])(?P<bare>\d{1,9})(?:__)?(?!\w)"  # #7, GH-7, not &#7;
_BARE_HANDLE = rf"@(?P<author>{_LOGIN})(?![\w/@-]|\.\w)"  # @ada, but not @boat/hull
_CREDITS = (
    _LINKED_REFERENCE,
    COMMIT_LINK,
    _LINKED_HANDLE,
    _LINKED_PROFILE,
    _SIGS,
    _REFERENCE_URL,
    _BARE_REFERENCE,
    _BARE_HANDLE,
)

_END_OF_OTHER_LINK = r"(?P<link>\]\([^()\s]{0,999}\))"
_SIGN = r"(?P<sign>[-–—,.;:!&()\[\]*（），。、]|\\[()\[\]])"
_CODE = r"(?P<code>`[^`]{0,300}`)"
_WORD = r"(?P<word>[\w'’/#]+(?:[@-][\w'’/#]+)*|\S)"

TOKEN = regex("|".join((*_CREDITS, _END_OF_OTHER_LINK, _SIGN, _CODE, _WORD)))


def is_credit(token: Token) -> bool:
    return token.lastgroup not in ("sign", "code", "word", "link")
