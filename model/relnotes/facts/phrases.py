"""What a rule for an alert is, and the parts of patterns that several rules share. All are for lower-case text."""

from typing import NamedTuple

# One character of a clause. The dot in "os.path" does not end it.
CLAUSE = r"(?:[^.;\n]|\.(?=\S))"
NEAR = rf"{CLAUSE}{{0,60}}?"
FAR = rf"{CLAUSE}{{0,120}}?"

_ALTER_STEMS = "chang updat switch increas decreas reduc rais lower bump upgrad flip adjust".split()  # noqa: SIM905
ALTER = rf"(?:{'|'.join(_ALTER_STEMS)})(?:e|es|s|ed|ing)?"
ALTER_WORDS = " ".join(stem + ending for stem in _ALTER_STEMS for ending in ("", "e", "es", "s", "ed", "ing"))
ALTERED = r"(?:changed|updated|switched|increased|decreased|reduced|raised|lowered|bumped|upgraded)"

# These end in `$`: they are tried on the text before a match.
DENIAL = r"(?:\b(?:no|not|non|un|without|never|any|nothing|avoids?|prevents?)|n['’]t)(?:[ -]+\w+){0,2}(?: n?or)?[ -]*$"
_AFTER_LABEL = r"^\W*(?<!-)|[.:;!\])•] +|\n"
_AUTHORS = r"\b(?:we(?:'ve| have)?|this(?: release| change| version)?) (?:also |now )?"
SENTENCE_START = rf"(?:{_AFTER_LABEL}|{_AUTHORS})$"
CLAUSE_START = rf"(?:{_AFTER_LABEL}|{_AUTHORS}|\band )$"
_REPAIRING = r"fix\w*|bug|prevent\w*|ensur\w+"
_CONDITION = r"when(?:ever)?|if|after|while|once|until|unless|where|being"
REPAIR = rf"\b(?:{_REPAIRING}|{_CONDITION})\b[^.;\n]*$"  # "Fixed a crash when a node is removed" removes nothing
REPAIR_OR_DENIAL = rf"\b(?:{_REPAIRING})\b[^.;\n]*$|{DENIAL}"

# Things that users rely on, by their noun or their spelling.
_SETTING = r"flags?|options?|(?:feature[- ]?)?gates?|settings?|config(?:uration)?s?|variables?|directives?"
_CODE = (
    r"methods?|functions?|class(?:es)?|modules?|param(?:eter)?s?|(?:kw)?arg(?:ument)?s?|propert(?:y|ies)|attributes?"
)
_INTERFACE = r"apis?|endpoints?|fields?|metrics?|annotations?|labels?|(?:sub)?commands?|alias(?:es)?|exports?"
_PART = r"support|features?|plugins?|providers?|drivers?|add-?ons?|controllers?|backends?|packages?"
_SPELLED_NAME = r"v\d+(?:alpha|beta)\d+|[a-z]+_[a-z_]+"  # v1beta1, wait_seconds
_FLAG = r"(?<![\w-])--[a-z]"
THING = rf"(?:\b(?:{_SETTING}|{_CODE}|{_INTERFACE}|{_PART}|deprecated|legacy|{_SPELLED_NAME})\b|{_FLAG})"
NAME = r"(?:[a-z]\w*(?:(?:::|[.#])[a-z_]\w*){1,6}(?:\(\))?|\w+\(\)|[a-z]+_[a-z_]+)"  # Gate::open, fare()

# What nobody misses, as in "Remove an unused import".
_UNWANTED = (
    r"needless|unused|unnecessary|unneeded|useless|redundant|superfluous|duplicated?|dead|stale|spurious|stray|extra"
)
_MISTAKEN = (
    r"outdated|extraneous|leftover|lingering|trailing|incorrect|erroneous|misleading|wrong|bogus|noisy|accidental"
)
_RELIANCE = r"(?:uses?|imports?) of|usages?|reliance|dependenc[ey] on"
HOUSEKEEPING = rf"(?:an? |the |some )?(?:{_UNWANTED}|{_MISTAKEN}|need|executable (?:flag|bit)|warnings?|{_RELIANCE})\b"
_UPKEEP = r"tests?|testing|ci|lint\w*|workflows?|comments?|todos?|debug\w*|logs?|logging|whitespace|typos?|imports?"
_PAPERWORK = r"docs?|documentation|readme|examples?|badges?|mentions?|references? to"
_INSIDES = r"edge cases?|internal|private|unused|code|workarounds?|hacks?|usages?|dependenc\w+|limit\w*|restrictions?"
ABOUT_INTERNALS = rf"{CLAUSE}{{0,60}}?\b(?:{_UPKEEP}|{_PAPERWORK}|{_INSIDES})\b"  # Remove the old CI job

# A sentence with one of these words tells of a repair, or of nothing that a program can depend on.
_REPAIRED = r"correctly|properly|spurious\w*|misleading|mistakenly|as (?:expected|intended|documented)"
_QUICKER = r"faster|performance|efficien\w+|expensive|memory (?:use|usage|footprint)|speeds? up|short.circuits?"
_MESSAGES = r"(?:error|warning|log|help|event) (?:messages?|text)|diagnostics?"
_WORDING = rf"{_MESSAGES}|docstrings?|docs|documentation|readme|typos?|comments"
_OWN_WORKINGS = r"internally|internals|(?:our|unit|the) tests|test suite|in tests|ci|refactor\w*|vendored|makefile"
HARMLESS = rf"(?<![\w./-])(?:{_REPAIRED}|{_QUICKER}|{_WORDING}|{_OWN_WORKINGS})(?![\w(=-]|\.\w)"

# What a program stops doing when it is repaired, as in "no longer hangs".
_STOPPING = r"crash|hang|fail|panic|freez|segfault|deadlock|block|stall|dumps? core|runs? out|infinite"
_DAMAGING = r"leak|break|los[et]|corrupt|flicker|overflow|mask|confus|subject to|vulnerable"
_COMPLAINING = r"rais|throw|error|warn|complain|report|flag|trigger|caus|result|lead|produc|log(?:s|ged)?\b|spam"
_MISHANDLING = (
    r"mishandl|hard.?cod|loop|ignor|miss|skip|drop|swallow|duplicat|truncat|tr(?:y|ies)\b|attempt|gets?\b|need|prevent"
)
_BY_MISTAKE = r"incorrect|wrong|erroneous|accidental|mistaken|silent|unnecessar|sometimes|occasional|unexpected"
FAULT = rf"(?:be )?(?:{_STOPPING}|{_DAMAGING}|{_COMPLAINING}|{_MISHANDLING}|{_BY_MISTAKE})"


class Rule(NamedTuple):
    """One way in which a note's words raise an alert.

    The rule is tried only on notes that hold one of its `cues`, so every match of `says` must hold one too.
    A match counts only at the start of a word. The caller checks that, since a leading `\\b` would slow `says` down.
    """

    alert: str
    example: str  # a note that the rule must match, which a test checks
    cues: str  # whole words, or any part of a word in scripts other than Latin
    says: str  # the pattern; what it matches is quoted as the reason
    after: str = ""  # what must come just before
    unless_after: str = DENIAL  # what must not
    needs: str = ""  # where the cues are common words: the note must also hold one of these words
    needs_name: bool = False  # "Remove `banner`" counts, but the vague "Remove old banner" does not
    is_hint: bool = False  # ordinary wording for a fix or a feature, so it does not count in those
    survives_revert: bool = False  # counts even in a sentence that starts with "Revert"
