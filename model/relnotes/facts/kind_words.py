"""The kind that a note's own words suggest, for notes that have neither a section nor a label to say it."""

from functools import lru_cache

from relnotes.facts.phrases import ABOUT_INTERNALS, FAULT, HOUSEKEEPING
from relnotes.facts.vocabulary import TRANSLATED_KINDS, by_name
from relnotes.facts.words import without_labels, word_set, words_in
from relnotes.text.patterns import regex

_OPENING_WORDS = TRANSLATED_KINDS | by_name(
    {
        "fix": """fix, fixes, fixed, fixing, bugfix, hotfix, resolve, resolves, resolved, correct, corrects, corrected,
            repair, repaired, solve, solved, addressed, prevent, prevents, prevented, avoid, avoids, avoided, ensure,
            ensures, ensured, handle, handled, don't, correctly, properly, gracefully, workaround, restore, restored,
            guard, preserve, respect, retain, recover, unbreak, silence, always, only, normalize, honor, honour,
            tolerate, catch, escape, ignore, skip, mend, mended, patched, plugged""",
        "feature": """add, adds, added, adding, new, introduce, introduces, introduced, introducing, implement,
            implements, implemented, support, supports, allow, allows, allowed, expose, exposes, exposed, provide,
            provides, provided, accept, extend, integrate, let, stabilize, stabilise, promote, impl, initial, ability,
            option""",
        "removal": "remove, removes, removed, drop, drops, dropped, deleted, discontinued, retired",
        "deprecation": "deprecate, deprecates, deprecated, deprecating",
        "change": """change, changed, rename, renames, renamed, replace, replaces, replaced, improve, improves,
            improved, refactor, refactored, revert, reverts, reverted, switch, switched, move, moved""",
        "performance": "optimize, optimized, optimise, optimised, faster, performance, speedup, speed, sped",
    }
)
_FIRST_WORD = regex(r"[^\W\d_]+(?:'t)?(?![\w(-]|\.\w)")  # not "fixed-width" or "add()"
_SPEAKER = regex(r"^(?:this (?:patch|release|change)|we(?: have)?) (?:also )?(?=\w+(?:s|ed) )")  # This patch fixes
_UNSPACED_OPENING = 2  # Chinese and Japanese have no spaces, and their verbs have two characters

_DOCS = r"(?:docs?|documentation|docstrings?|readme(?:\.\w+)?|man ?pages?|tutorials?|guide|manual|faq)"
_END_OF_NOUN = r"(?=\.?$|[,:] | \(| (?:for|of|on|about|to|in|with|regarding|that|around)\b)"  # not "the docs flag"
_EDIT = r"(?:add|updat|improv|fix|correct|clarif|expand|rewr[io]t|remov|revis|reword|tweak|proofread|polish)\w*"
_DOCS_ONLY = regex(
    r"document(?:ed|s)? (?:the|that|how|an?|why|when|all|missing|new|\w+[_(.]\w*)\b"  # Document the ramp
    rf"|{_EDIT} (?:(?!(?:and|to|for|from|with|in|of)\b)[\w'-]+ ){{0,3}}{_DOCS}{_END_OF_NOUN}"  # Update the ramp docs
    rf"|{_EDIT} (?:\w+ ){{0,3}}(?:typos?|links?|examples?|notes?|sections?|wording|mentions?)\b"  # Fix a typo
    rf".{{0,80}} (?:in|to|from) (?:\w+ ){{0,2}}{_DOCS}\.?$"  # … in the README
    rf"|{_EDIT} the (?:wording|spelling|grammar) of (?:\w+ ){{0,2}}{_DOCS}\.?$"  # Tweak the wording of the guide
    rf"|(?:\w+ )?(?:typos?|spelling|grammar)(?: \w+)? in (?:\w+ ){{0,2}}{_DOCS}\.?$"  # Typo fixes in the docs
    rf"|(?:the )?(?:\w+ )?{_DOCS} (?:was|were|ha(?:s|ve) been) {_EDIT}\.?$"  # The manual was revised
    rf"|(?:the )?(?:\w+ )?{_DOCS} (?:now )?(?:explain|describe|mention|clarifie|document)s\b"  # The guide explains
    rf"|(?:\w+ ){{0,2}}{_DOCS} (?:fix|update|improvement|correction|clean-?up|tweak|change)(?:e?s)?\.?$"  # Doc fixes
)
_DOCS_CUES = ("doc", "readme", "man p", "manp", "manual", "tutorial", "guide", "faq")
_ANOTHER_SENTENCE = regex(r"[.;] +\w|\n| (?:and|but) (?:also )?(?:remov|drop|renam|chang|deprecat)")

_NEW_VERSION = r"(?:to|from|->|→) (?:version )?[v^~]?\d"
_BUMP = regex(
    r"(?!.{0,40}\b(?:minim|min\b|msrv|required|default|limit|timeout|size))"  # these concern the user
    r"(?:bump(?:ed|s)?\b"
    r"|(?:update|upgrade)[ds]? (?:(?:\w+ )?dependenc(?:y|ies)|deps)\b"  # Update dev dependencies
    rf"|(?:update|upgrade)[ds]? (?:\S+ ){{1,3}}{_NEW_VERSION}(?:\d*\.\d|(?<=v\d))"  # Update rope to 2.1
    r"|(?:upgraded?:|upgraded? to|switch to) (?:\S+ ){1,2}v?\d+\.\d)"  # Upgrade: Rope 2.1
)
_TIDYING = regex(rf"\w+\b(?: {HOUSEKEEPING}|{ABOUT_INTERNALS})")  # "Remove unused code" takes nothing from users
# "Add a missing lock" and "Add a timeout to avoid a hang" mend something.
_ADDS_A_REPAIR = regex(r"\w+ (?:an? |the )?(?:missing|back|guard|workaround)\b|.{0,100} to (?:fix|avoid|prevent) ")
_SUPPORT_ENDS = regex(r"support (?:for|of) .{0,80}\b(?:removed|dropped|deprecated|ended|no longer)")
_SPEEDS_UP = regex(r"improve[sd]? (?:\S+ ){0,3}(?:performance|speed|latency|throughput|memory usage)\b")
# Each row has the kind that the first word suggests, a pattern that overrules it, and the kind to give instead.
_EXCEPTIONS = (
    ("removal", _TIDYING, None),
    ("feature", _SUPPORT_ENDS, None),
    ("feature", _ADDS_A_REPAIR, "fix"),
    ("change", _SPEEDS_UP, "performance"),
)

_FAULT_WORDS = word_set(
    "fix fixes fixed bug crash crashes crashed crashing regression segfault deadlock leak leaks typo typos incorrect "
    "incorrectly wrong wrongly erroneously accidentally mistakenly correctly properly broken"
)
# A note without "now" or "no longer" that has these words describes the fault that was mended.
_SYMPTOM_WORDS = word_set(
    "fails failed failing causes caused causing hang hangs panics race missing invalid would could"
)
_SYMPTOM = regex(
    r"(?:was|were|did)(?: not|n't)|(?:not|n't) work|error is raised|^do not |^make sure |once again|\bagain\.?$"
)
_SYMPTOM_CUES = word_set("not t raised sure again")  # "t" is the end of "didn't"
_NOT_A_REPAIR = regex(r"\bfixed[- ](?:width|size|length|point|number)|\bfix-|\bbug (?:report|track)|crash report")
_OFFERS = r"(?:also|can|has|have|(?:support|allow|offer|provide|accept|include|ship|show|display|list|expose)s?)"
# Tried in order on the first sentence. Each has the words without which it cannot match.
_PHRASES = (
    ("removal", word_set("removed dropped"), regex(r"(?:been|is now|are now) (?:removed|dropped)\b")),
    ("deprecation", word_set("deprecated"), regex(r"\b(?:is|are|been) (?:now )?deprecated")),
    ("fix", word_set("longer"), regex(rf"no longer {FAULT}")),
    ("feature", word_set("now"), regex(rf"(?:can|may) now|now {_OFFERS}\b")),
    (
        "feature",
        word_set("now"),
        regex(r"(?<!\d is )now (?:\w+able|possible|supported|allowed|exported|exposed)\b"),
    ),
    ("feature", word_set("added adds"), regex(r"(?:been|was|were|is|are|support) added|^\S+ adds ")),
    (
        "feature",
        word_set("new"),
        regex(r"^(?:an? |the |two |there is an? )new |(?:has|gains|gained|accepts) (?:an? )?new "),
    ),
    ("feature", word_set("support"), regex(r"^(?:\S+ ){1,3}support(?: for |\.?$)")),
    ("feature", word_set("translation"), regex(r"^\S+ translation(?: from | by |\.?$)")),
    ("dependency", word_set("updated upgraded"), regex(rf"^\S+ (?:was )?up(?:dat|grad)ed {_NEW_VERSION}\d*\.\d")),
    ("performance", word_set("faster"), regex(r"faster")),
    ("performance", word_set("memory"), regex(r"^(?:reduce|lower)\w* (?:\w+ )?memory|less memory")),
    ("deprecation", word_set("deprecated"), regex(r"^mark.* as deprecated")),
)
_TELLING_WORDS = _FAULT_WORDS.union(_SYMPTOM_WORDS, _SYMPTOM_CUES, *(cues for _, cues, _ in _PHRASES))
_OPENING = 300


def opening_of(text: str) -> str:
    """The start of the note in lower case, without labels."""
    return without_labels(text[:_OPENING]).lower()


def is_bump(opening: str) -> bool:
    """Whether the note only moves a dependency: "Bump rope to 2.1", but not "Bump the minimum Python to 3.12"."""
    return opening.startswith(("bump", "up", "switch to")) and bool(_BUMP.match(opening))


def is_about_docs(opening: str) -> bool:
    """Whether the note is one sentence, and that sentence is about documentation."""
    for cue in _DOCS_CUES:
        if cue in opening:
            return bool(_DOCS_ONLY.match(opening)) and not _ANOTHER_SENTENCE.search(opening)
    return False


@lru_cache(maxsize=2048)  # a release repeats the notes of its pre-releases
def kind_from_words(text: str) -> str | None:
    opening = opening_of(text)
    if is_bump(opening):
        return "dependency"
    if is_about_docs(opening):
        return "docs"
    kind = _kind_of_first_word(opening) or _kind_of_sentence(opening.partition("\n")[0].partition(". ")[0])
    if kind or ": " not in text:
        return kind
    labelled = text[:_OPENING].lower()  # in "Fix crash: the ramp", what looked like a scope says it
    return "dependency" if is_bump(labelled) else _kind_of_first_word(labelled)


def _kind_of_first_word(opening: str) -> str | None:
    if opening.startswith(("this ", "we ")):
        opening = _SPEAKER.sub("", opening)
    first = _FIRST_WORD.match(opening)
    kind = (first and _OPENING_WORDS.get(first[0])) or _OPENING_WORDS.get(opening[:_UNSPACED_OPENING])
    for apparent, exception, real in _EXCEPTIONS if kind else ():
        if kind == apparent and exception.match(opening):
            return real
    return kind


def _kind_of_sentence(sentence: str) -> str | None:
    words = _TELLING_WORDS.intersection(words_in(sentence))
    if not words:
        return None
    for kind, cues, phrase in _PHRASES:
        if not cues.isdisjoint(words) and phrase.search(sentence):
            return kind
    return "fix" if _tells_of_fault(sentence, words) else None


def _tells_of_fault(sentence: str, words: frozenset[bytes]) -> bool:
    if not _FAULT_WORDS.isdisjoint(words):
        return not _NOT_A_REPAIR.search(sentence)
    if b"now" in words or b"longer" in words:
        return False
    return not _SYMPTOM_WORDS.isdisjoint(words) or bool(_SYMPTOM.search(sentence))
