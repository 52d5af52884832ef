"""The words that raise `change`: what worked before now behaves differently."""

from functools import partial

from relnotes.facts.phrases import (
    ABOUT_INTERNALS,
    ALTER,
    ALTER_WORDS,
    ALTERED,
    CLAUSE,
    CLAUSE_START,
    DENIAL,
    FAR,
    FAULT,
    HOUSEKEEPING,
    NAME,
    NEAR,
    REPAIR,
    REPAIR_OR_DENIAL,
    SENTENCE_START,
    THING,
    Rule,
)

_SWITCH = r"(?:enable|disable|turn|use|make|set|output|start|stop|do not|don't)[ds]?(?:ed)?"

# "Added a horn, which is off by default" describes something new.
_ADDING = rf"\b(?:add(?:s|ed|ing)?|new|introduc\w+|allow\w*|can|able|options? to|support for)\b{CLAUSE}*$"
_NOT_NEW = f"{_ADDING}|{REPAIR_OR_DENIAL}"
_INSTEAD = rf"\b(?:instead of|rather than)\b(?! {FAULT})"  # "instead of crashing" is a repair

_change = partial(Rule, "change", unless_after=REPAIR_OR_DENIAL)
_hint = partial(_change, is_hint=True)
_default = partial(_change, unless_after=_NOT_NEW, survives_revert=True)  # to revert a default is to change it again

_BECOMES = rf"(?:is|are) now|will (?:now )?(?:be|change)|{ALTERED}|becomes?"
_ONLY_PRESENTED = r"correctly|properly|documented|shown|displayed|configurable"  # the value itself stays
# In a later clause or sentence, or in brackets, a fact describes what the note has introduced.
_IN_PASSING = r"\b(?:it|this|they|which|that|and|but) (?:\w+ ){0,3}$|\([\w ]*$|[.\n]\s.*$"

_DEFAULTS = (
    _default(
        "Changed the default fare.",
        "default defaults",
        rf"(?:{ALTER}|revert(?:s|ed)?) (?:(?!when |if )\S+ ){{0,3}}defaults?\b"
        r"(?!(?: \S+){0,3} (?:examples?|docs|documentation)\W*$)|set (?:the )?default (?:\S+ ){1,3}to\b",
        needs=f"{ALTER_WORDS} revert reverts reverted set",
    ),
    _default(
        "The default fare is now 3.",
        "default defaults",
        rf"defaults?\b{FAR}\b(?:{_BECOMES})\b(?<!not changed)(?! (?:{_ONLY_PRESENTED}))",
        needs=f"{ALTER_WORDS} now will become becomes",
    ),
    _default(
        "Fares now default to 3.",
        "default defaults",
        r"now (?:\w+ )?default(?:s|ed)?\b|(?:now|becomes?) (?:the |an? )(?:new )?default\b|new default\b",
        unless_after=REPAIR_OR_DENIAL,
        needs="now become becomes new",
    ),
    _default(
        "The horn is now off by default.",
        "default defaults",
        rf"(?:now(?<!can now)(?! supports)|no longer|been (?:enabled|disabled|turned))\b{FAR}\b(?:by|as) default"
        rf"|by default{FAR}\bnow\b",
        needs="now longer been",
    ),
    _default(
        "Enable the horn by default.",
        "default defaults",
        rf"{_SWITCH} {NEAR}\b(?:by|as|as the) default",
        after=CLAUSE_START,
        needs="by as",
    ),
    _default(
        "Make the night ferry the default.",
        "default defaults",
        rf"(?:makes?|made) {NEAR} default\b(?! (?!for |in |on )\w)"
        rf"|default (?:(?!continues|remains|stays)\S+ ){{0,4}}to\b",
        after=CLAUSE_START,
    ),
    _default(
        "The fare defaults to 3 (was 2).",
        "default defaults",
        rf"defaults?\b{NEAR}(?:[(,] ?(?:was|previously|formerly|(?:up|down) from) |\S (?:→|->) \S)"
        rf"|defaults? to {NEAR}{_INSTEAD}|{_INSTEAD} {NEAR}\bby default",
    ),
    _default(
        "Default fare: 3",
        "default defaults",
        r"(?:by|is|are|as)(?: the)? default\b(?! \w+ (?:of|for)\b)|defaults to\b"
        rf"|(?:^|(?<=^the )|(?<=: ))default(?: \S+){{1,3}}(?::| is| =) (?!{_ONLY_PRESENTED}|not )\S",
        unless_after=rf"{_NOT_NEW}|{REPAIR}|{_IN_PASSING}",
        is_hint=True,
    ),
)

_NOW = r"now(?<!can now) (?:will |be |always |only |also )?"
_REFUSES = r"(?:reject|refuse|disallow|forbid|prohibit)(?:s|e?d|den)?"
_ERROR = r"(?:an? )?(?:\w+ )?\w*(?:error|exception|failure)s?"
_STRICT = r"required|mandatory|enforce[sd]?|invalid|illegal|stricter|mutually exclusive|unsafe"
_LIMIT = r"(?:max(?:imum)?|limits?|timeout)\b"
_MORE_KINDLY = r"(?:more|clear|better|helpful|proper|descriptive|meaningful|gracefully|correctly|cleanly)"
_FAILS = (
    rf"(?:(?:raise|throw|fail|error|panic|exit|abort)s?|raised|thrown|(?:emits?|results? in|causes?) {_ERROR})\b"
    rf"(?! (?:an? |with an? )?{_MORE_KINDLY})"
)

_STRICTNESS = (
    _change(
        "Wet tickets are now rejected.",
        "now",
        rf"{_NOW}(?:{_REFUSES}|{_STRICT}|an? (?:\w+ )?error(?! mess))\b",
    ),
    _change(
        "board() now raises an error for wet tickets.",
        "now",
        rf"{_NOW}{_FAILS}",
    ),
    _change(
        "Wet tickets are no longer allowed.",
        "longer",
        r"no longer (?:be )?(?:accept|allow|permit|valid\b|tolerat)\w*",
    ),
    _change(
        "Tickets must now be dry.",
        "now",
        r"must now\b|should now (?:use|call|implement|pass|import)\b|now (?:must|needs? to|ha(?:s|ve) to)\b",
        needs="must should need needs has have",
    ),
    _change(
        "Wet tickets used to be accepted.",
        "used previously",
        r"(?:used to be|(?:was|were) previously) (?:accepted|allowed|permitted|tolerated)",
    ),
    _hint(
        "Lowered the maximum load.",
        "maximum max limit limits timeout",
        rf"(?:lower|reduc|decreas|shorten)\w* (?:\S+ ){{0,3}}{_LIMIT}|{_LIMIT}{NEAR} {ALTERED} (?:from|to) \d",
    ),
    _hint(
        "Reject wet tickets.",
        "reject rejects disallow disallows disallowed forbid prohibit refuse require enforce restrict",
        rf"(?:explicitly |always )?(?:{_REFUSES}|require|enforce|restrict) ",
        after=SENTENCE_START,
    ),
    _hint(
        "Raise an error for wet tickets.",
        "raise throw error fail exit",
        rf"(?:explicitly |always )?(?:(?:raise|throw) (?:\S+ )?{_ERROR}"
        r"|(?:raise|throw|error|fail|exit)(?:[- ](?:out|fast|early))? (?:on|if|when|for|during))\b",
        after=SENTENCE_START,
    ),
    _hint(
        "A wet ticket will raise a 400 status.",
        "will raises throws panics cause causes",
        rf"will (?:also |always )?{_FAILS}|(?:raises|throws|panics)\b(?! (?:an? )?{_MORE_KINDLY})"
        rf"(?={NEAR}(?:error|exception|\b(?:if|when|on|for|instead)\b))",
        unless_after=rf"{_NOT_NEW}|\b(?:when|if|that|which|where|longer) (?:\S+ ){{0,4}}$",
    ),
    _change(
        "Only accept dry tickets.",
        "only",
        r"only accept\b",
        after=SENTENCE_START,
        needs="accept",
    ),
    _hint(
        "Paths must use forward slashes.",
        "must",
        r"must (?:not |always |only )?(?:be|use|have|call|pass|set|implement|include|start|end|return)\b",
        unless_after=rf"{_NOT_NEW}|{REPAIR}|{_IN_PASSING}",
    ),
    _hint(
        "The gate only accepts dry tickets.",
        "only",
        r"only (?:accept|support|allow)s?\b|(?:accept|support|allow)s only\b",
        needs="accept accepts support supports allow allows",
        unless_after=_NOT_NEW,
    ),
    _hint(
        "Wet tickets are rejected.",
        "rejected refused disallowed forbidden",
        r"(?:is|are|will be) (?:rejected|refused|disallowed|forbidden)\b",
        unless_after=f"{_NOT_NEW}|{REPAIR}",
    ),
    _hint(
        "Make the ticket argument required.",
        "required mandatory private only stricter strictly async asynchronous",
        rf"(?:makes?|made|making|becomes?)\b{FAR} (?:required|mandatory|private|\w+-only|stricter|async(?:hronous)?)\b"
        r"|(?:is|are) stricter|more strictly",
    ),
    _change(
        "Ferry is now pure ESM.",
        "esm commonjs cjs",
        r"pure esm|esm[- ]only|(?:convert|migrat|switch|mov)\w* (?:\S+ ){0,4}to esm\b(?! \w+s\b)",
        is_hint=True,
    ),
)

_BEHAVIOUR = r"behaviou?r"
_INTERFACE = r"signatures?|types?|semantics|names?|values?|codes?|precedence"
_SHAPE_OF_DATA = r"formats?|order|structure|output|schema|layout|paths?|locations?"
_CONTRACT = rf"(?:{_BEHAVIOUR}|{_INTERFACE}|{_SHAPE_OF_DATA})"  # what callers rely on
_OFFERED = r"supported|allowed|permitted|accepted|exposed|exported|provided|implemented|added|documented|tested|ported"
_MENDED = r"fixed|handled|respected|honou?red|recogni[sz]ed|detected|preserved|cached|optimi[sz]ed|improved|protected"
_TOLD = r"shown|listed|displayed|highlighted|logged|reported|printed|emitted|issued|surfaced|colou?red"
_HAS_OWN_ALERT = r"deprecated|removed|renamed"
_SHIPPED = r"shipped|published|released|included|restored"
_NO_CHANGE = rf"(?:\w+ly )?(?:{_OFFERED}|{_MENDED}|{_TOLD}|{_HAS_OWN_ALERT}|{_SHIPPED})\b"
_PROMOTED = rf"{NEAR}\b(?:to|from) (?:alpha|beta|ga|stable)\b"  # "moved to beta" is still where it was
_TAKES_IN = r"take|require|expect|receive|parse|interpret|treat|evaluate|ignore|inherit|depend|validate|load"
_GIVES_OUT = r"return|yield|write|store|produce|emit|send|print|set|override|overwrite|pass|create|generate|output"
_CONVERTS = (
    r"convert|sort|strip|merge|separate|normali[sz]e|seriali[sz]e|encode|decode|escape|quote|round|wrap|cop(?:y|ie)"
)
_WORKS_ON = (
    r"follow|resolve|run|appl(?:y|ie)|behave|match|live|call|close|delete|remove|skip|omit|exclude|prefer|listen"
)
_OPERATES = rf"(?:consider|prioriti[sz]e|{_TAKES_IN}|{_GIVES_OUT}|{_CONVERTS}|{_WORKS_ON})(?:s|es)?"
# How a thing may be now: "rounded", "off", "case-sensitive".
_STATE = r"(?:\w+ed|set|run|written|sent|always|only|on|off|an?|private|case|equivalent|async\w*|immutable|\w+-only)"
_HAS_CHANGED = (
    r"(?:has|have|is|are|was|were|got) (?:now |also )?(?:been )?(?:changed|moved|migrated|switched(?= from))\b"
)
_CHANGED_TO = r"(?<=\w )(?:(?:changed|moved)(?= from | to | into )|changed(?=\.|$)|replaced (?:by|with))"
_ONLY_GAINS = r"correct(?:ly)?|properly|possible|support\w*|allows?|accepts? any|works?|succeeds?|shows?"
_USES = rf"(?<!we now )uses?(?!{NEAR}(?:\d\.\d|library))"  # not "now uses rope 2.1"
_AS_IT_SHOULD = r"(?:correct|proper|right|less|optional|into account)"
_YOU_WANT = r"you (?:prefer|want|need|rel(?:y|ied) on)"
_GO_BACK = r"(?:restore|keep|get|retain|preserve|revert to|return to|go back to)"

_RESULTS = (
    _change(
        "fare() now returns cents instead of euros.",
        "instead rather",
        rf"now(?<!can now)\b(?! (?:\w+ )?(?:{_ONLY_GAINS}|{_TOLD})\b){FAR}{_INSTEAD}",
        needs="now",
    ),
    _change(
        "Set legacy_fares to restore the old behaviour.",
        "behavior behaviour",
        rf"(?:to {_GO_BACK}|{_YOU_WANT}|for) (?:back )?the (?:old|previous|original|former|prior) {_BEHAVIOUR}",
        unless_after=DENIAL,
    ),
    _change(
        "This is a change in behaviour.",
        "behavior behaviour behavioral behavioural",
        rf"{_BEHAVIOUR}(?:al)? changes?\b|\b(?:changes? (?:in|of)|(?:may|might|will|could) change) {_BEHAVIOUR}",
        unless_after=DENIAL,
    ),
    _change(
        "Changed the return type of fare().",
        "change changes changed",
        rf"change[sd]? (?=(?:\S+ ){{0,4}}{_CONTRACT}\b)",
        after=CLAUSE_START,
    ),
    _hint(
        "Change the ramp to fold inwards.",
        "change changed switch switched",
        rf"changed? (?!log|to using|{ABOUT_INTERNALS})(?={FAR}(?:\b(?:to|from)\b|{THING}))"
        rf"|switch(?:ed)? (?!{ABOUT_INTERNALS})(?={FAR}(?:\b(?:{_CONTRACT}|syntax|to \w+ing)\b|{THING}))",
        after=SENTENCE_START,
        needs_name=True,
    ),
    _hint(
        "The order of stops has changed.",
        "changed moved migrated switched replaced merged split",
        rf"(?:{_HAS_CHANGED}|{_CHANGED_TO}|(?:been|is|are|was|were) (?:merged|split) into)(?!{_PROMOTED})",
        unless_after=f"{REPAIR}|{DENIAL}",
    ),
    _hint(
        "Move the fare class to ferry.money.",
        "move moved moves replace replaced replaces",
        rf"(?:move[sd]?|replace[sd]?)(?! {HOUSEKEEPING}|{_PROMOTED}|{ABOUT_INTERNALS})"
        rf"(?= {FAR} (?:to|into|with|by) )",
        after=SENTENCE_START,
        needs_name=True,
    ),
    _hint(
        "fare() now returns cents.",
        "now",
        rf"{_NOW}(?:{_OPERATES}|{_USES})\b(?! (?:in )?(?:the |an? )?{_AS_IT_SHOULD})"
        rf"|(?:is|are) now (?!{_NO_CHANGE})(?:\w+ly )?{_STATE}\b|now (?:always|only|never)\b",
    ),
    _hint(
        "Options will now be merged.",
        "now",
        rf"(?:will|should) now be (?!{_NO_CHANGE}|able|\w+er\b|more|less)(?:[\w-]+ed|an?)\b"
        r"|(?:is|are) now (?:(?:gated )?behind|located|part of \S+ (?:\S+ )?(?:package|module|crate|api))\b",
    ),
    _hint(
        "Gate::fare() returns cents.",
        "returns takes expects requires return does doesn",
        rf"{NAME}(?: (?:method|function))? (?:returns|takes|expects|requires|does(?: not|n['’]t))"
        rf" (?!{FAULT}|(?:an? |the )?(?:optional|new|correct|additional|extra|into account))|return type is\b",
        after=r"^\W*(?:[\w -]{1,30}: )?$",
    ),
    _hint(
        "Do not set the X-Fare header.",
        "not don never",
        rf"(?:do not|don['’]t|never) (?!{FAULT}|{ABOUT_INTERNALS})(?:{_OPERATES}|allow|expose|export|read|add)\b"
        rf"(?= {NEAR}(?:{THING}|{NAME}|header))",
        after=SENTENCE_START,
    ),
    _change(
        "If you rely on the order of stops, sort them.",
        "rely relied relying depend depended depending",
        r"(?:if you|(?:code|users|anyone) (?:that|who))(?: are| were|['’]re)? (?:rel(?:y|ie[ds]|ying)|depend\w*) on\b",
        needs="you code users anyone",
    ),
    _hint(
        "This is a full rewrite.",
        "rewrite redesigned swapped reordered",
        r"(?:full|complete|total) rewrite|api (?:was |has been |is )?redesigned|redesigned (?:\w+ ){0,2}api"
        r"|swapped (?:the )?order|(?:swapped|reordered) (?:the )?(?:arg|param)\w+",
    ),
    _hint(
        "fare() will ignore the tide.",
        "will",
        r"will (?:always |only |never |not )?(?:return|ignore|require|remain|default)\b",
        unless_after=rf"{_NOT_NEW}|\b(?:which|that|and) $|[.\n]\s.*$",
    ),
    _hint(
        "The ramp no longer folds by itself.",
        "longer",
        rf"no[- ]longer (?!{FAULT}|deprecated|experimental|requir|rel[iy]|depend|display|show|necessary|an? depend)\w+",
    ),
    _hint(
        "The ramp does not fold any more.",
        "anymore more longer",
        rf"(?:\bnot|n['’]t) (?!{FAULT}){FAR}\bany(?:more| more(?! \w)| ?longer)",
    ),
    _hint(
        "Stop exporting the horn.",
        "stop stopped",
        rf"stop(?:ped)? (?!{FAULT}|using|importing|referring|{ABOUT_INTERNALS})\w+ing\b",
        after=SENTENCE_START,
        needs_name=True,
    ),
    _hint(
        "fare() now gives cents. Previously it gave euros.",
        "previously",
        rf"previously\b(?!{NEAR}\b(?:{FAULT}|only|not|could))",
        after=r"(?<!can) now\b.*\. +$",
        needs="now",
    ),
    _hint(
        "fare() returns cents instead of euros.",
        "instead rather",
        rf"(?:returns?|accepts?|takes?|outputs?)\b{NEAR}{_INSTEAD}",
        unless_after=_NOT_NEW,
    ),
    _hint(
        "Fares are written in cents rather than euros.",
        "instead rather",
        rf"(?:is|are) (?!{_NO_CHANGE})(?:{_STATE}|\d+)\b{NEAR}{_INSTEAD}",
        unless_after=_NOT_NEW,
    ),
    _hint(
        "fare() returns cents now.",
        "now",
        rf"{_OPERATES} {NEAR}(?<! for)(?<!ly) now(?=[.,;]|$)",
        unless_after=_NOT_NEW,
    ),
    _hint(
        "From this release on, tickets expire.",
        "from as starting beginning",
        r"(?:from now on|(?:from|as of|(?:start|beginn)ing (?:with|from|in)) this (?:release|version))\b"
        rf"(?!{NEAR}\bcan\b)",
        needs="now release version",
        unless_after=_NOT_NEW,
    ),
    _hint(
        "The horn is off; it used to be on.",
        "used",
        rf"(?:it|they|which) used to (?!{FAULT})\w+",
        needs="it they which",
    ),
    _hint(
        "Calls to fare() should be replaced.",
        "should instead",
        r"should (?:be (?:replaced|updated|changed|migrated)|switch|migrate|change|instead)\b"
        rf"|use {NEAR} instead\b(?! of)",
    ),
)

RULES = (*_DEFAULTS, *_STRICTNESS, *_RESULTS)
