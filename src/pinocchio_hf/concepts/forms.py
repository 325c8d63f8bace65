"""The ways in which English papers say what something is, as weighted patterns."""

import re
from functools import lru_cache

from ..text.lexicon import lemma, stopwords, verbs
from .names import Names

#: The weight of "X is a", and of a sentence with none of the forms.
IS_A, MENTION = 0.85, 0.1

# A form is made of these parts. <NAME> is any of the concept's names.
_PARTS = {
    "KIND": (
        "(?:task|problem|process|model|method|algorithm|approach|technique|framework|formalism|"
        "system|metric|measure|procedure|paradigm|component)s?"
    ),
    "GOAL": "(?:goal|aim|objective|purpose|task|problem|idea|job|role|principle)",
    "ARTICLE": "(?:(?:an?|the|our|each) )?",
    "ADVERB": r"(?:(?:\w+ly|often|thus|then|also|therefore) )?",
    "IS": "(?:is|are) <ADVERB>",
    "PAUSE": "(?:,| ?[—–(:]| --?) ?",
    "WHICH": "(?:that|which|of|for|in which|where)",
    "VIEWED": (
        "(?:defined|viewed|seen|described|formulated|formali[sz]ed|cast|framed|treated|regarded|"
        "considered|understood|thought of|proposed|stated|modell?ed|represented)"
    ),
    "DOES": (
        "(?:(?:aims?|attempts?|seeks?|tries|try) (?:to|at)|consists? (?:of|in)|involves?|"
        "comprises?|(?:is|are) concerned with|deals? with|amounts? to|works? by)"
    ),
    "CALLED": (
        "(?:known as|called|referred to as|termed(?: as)?|dubbed|"
        "we (?:call|term|refer to)[^,.]{0,60})"
    ),
    "USES": r"(?:us(?:e[sd]?|ing)|appl\w+|employ\w*|perform\w*)",
    "PRESENTS": r"(?:propos|present|introduc|describ|develop)\w+",
    "PLURAL": r"(?!\w+(?:ed|ly)\b|not\b)(?:[\w-]+ ){0,3}[\w-]+s",
    "X": r"""["“‘']?(?-i:<NAME>)["”’']?(?: ?\([^()]{1,60}\))?(?: <KIND>)?""",
    "SUBJECT": (
        "^(?:[^,]{1,50}, |.{0,200}[:;] )?<ARTICLE>(?:(?:<KIND>|term|notion|concept) (?:of )?)?"
        r"(?P<head><X>)(?:, (?:or|also|sometimes|often|in \w+) [^,]{1,60},)?"
    ),
    # Not the end of a longer name: "integer linear programming" is not "linear programming".
    "WHOLE": (
        r"(?:^|[,:;] |\b(?:an?|the|of|on|in|is|to|for|as|with|by|use|using|propose|present|"
        "introduce) )<X>"
    ),
}
_FORMS = (
    # It is defined.
    (1.0, r"<SUBJECT> (?:<IS>defined (?:as|to be|by)|refers? to|denotes?|means)\b"),
    (1.0, r"<SUBJECT> <IS>(?:the|a|that) (?:\w+ )?(?:<KIND> )?(?:of|to|in which) \w+ing\b"),
    (0.9, r"\b(?:we define|by) <ARTICLE><X>,? (?:as|to be|we mean)\b"),
    (IS_A, r"<SUBJECT> <IS>(?:an?|the|one of)\b"),
    (0.8, r"<SUBJECT> are <PLURAL> (?:<WHICH>|in|with)\b"),
    (0.8, r"<SUBJECT> (?:can be|may be|is|are|has(?: \w+)? been) <ADVERB><VIEWED> as\b"),
    (0.8, r"\b<CALLED> <ARTICLE><X>(?! \w)"),
    (IS_A, r"<KIND>, <ARTICLE><X>, <IS>(?:an?|the|one of)\b"),
    # It is explained in an aside.
    (IS_A, r"<WHOLE><PAUSE>(?:i\.e\.|that is|namely|or the|the (?:task|process|problem) of)"),
    (0.75, r"\b<KIND> of <X><PAUSE>(?:\w+ing|where|in which)\b"),
    (0.7, r"<WHOLE><PAUSE>(?:which (?:is|are) )?(?:an?|the) (?:[\w-]+ ){1,5}<WHICH>\b"),
    (0.7, r"<X> \((?!(?:e\.g|see|cf|and|or|as|in|for|with)\b)(?-i:(?:[a-z-]+ ){3,12}[a-z-]+)\)"),
    (0.6, r"<WHOLE>(?:,| \()? ?(?:which|that|where|in which|whereby|whose) (?!was|we|has|have)"),
    (0.5, r"<X>,? (?:which|that) (?:is|are|[a-z]+s)\b"),
    # Its purpose is given.
    (1.0, r"\b<GOAL> (?:of|in) <ARTICLE><X> <IS>(?:to|\w+ing)\b"),
    (0.9, r"<SUBJECT> <ADVERB><DOES>\b"),
    (0.75, r"\b<GOAL> (?:of|in|behind|for) <ARTICLE><X> <IS>(?:to|that)\b"),
    (0.7, r"<SUBJECT> <IS>(?:to (?!be\b)|used (?:to|for))"),
    (0.7, r"^(?:in|for|under) <ARTICLE><X>,? (?:the <GOAL>|we (?:are given|\w+ to))\b"),
    (0.45, r"\b<USES> <ARTICLE><X>,? (?:to|for|as|so that|by)\b"),
    (0.45, r"\b<PRESENTS> an? (?:[\w-]+,? ){0,4}<X> (?:to|for|that|which)\b"),
    # It is an example of a kind.
    (0.45, r"\w\ws(?:,? (?:such as|like|including)|:) (?:[^.;]{0,160}(?:,|and|or) )?<ARTICLE><X>"),
    (0.45, r"<X>(?:, [^.;()]{1,60})?,? (?:and|or) other\b"),
    # Something is said of it.
    (0.6, r"<SUBJECT>,? <ADVERB>(?P<verb>[a-z]+)\b(?! (?:is|are|has|have|can|was|were|of)\b)"),
    (0.4, r"^(?:in|under) <ARTICLE><X>,? (?:one|each|an?|the)\b"),
    (0.35, r"<SUBJECT> (?:is|are|has|have|can|may|was|were|\w+ed)\b"),
    (0.3, r"\b<KIND> (?:of|for|to) <X>"),
)


def best_form(sentence: str, names: Names) -> tuple[float, int]:
    """The weight of the sentence's best form, and the offset at which that ends."""
    matches = ((weight, form.search(sentence)) for weight, form in _compiled(names))
    return max(((w, m.end()) for w, m in matches if m and _has_verb(m)), default=(MENTION, 0))


def _has_verb(found: re.Match[str]) -> bool:
    """Whether a word that the form takes for a verb is one, in the present tense."""
    word = found.groupdict().get("verb")
    if word is None:
        return True
    is_present = word.endswith("s") or (word == lemma(word) and found["head"].endswith("s"))
    return is_present and lemma(word) in verbs() and word not in stopwords()


@lru_cache(maxsize=64)
def _compiled(names: Names) -> list[tuple[float, re.Pattern[str]]]:
    def expanded(form: str) -> str:
        return re.sub(
            "<([A-Z]+)>",
            lambda part: names.pattern if part[1] == "NAME" else expanded(_PARTS[part[1]]),
            form,
        )

    return [(weight, re.compile(expanded(form), re.IGNORECASE)) for weight, form in _FORMS]
