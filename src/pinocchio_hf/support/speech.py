"""A dialogue's sentences in the third person, so that each says whom it is about."""

import re

from ..text.lexicon import lemma, verbs, word_set
from ..text.outline import Statement

FIRST_OR_SECOND_PERSON = re.compile(
    r"\b(?:I|[Ww]e|[Oo]ur|[Mm]y(?:self)?|us|me|[Yy]ou(?:rs?|rself)?)\b"
)
_FILLERS = re.compile(
    r"^(?:(?:well|oh|ok|okay|yes|yeah|no|sure|so|now|actually|anyway|besides|hey|hi|hello|good|"
    r"great|right|all right|of course|you know|you see|um|uh), *"
    r"|(?:and|but|(?:so|then)(?= I\b)) )+(?=\w)",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r",? (?:please|sir|madam|ma'am|you know)(?=[.?!]*$)", re.IGNORECASE)
_PERSON = re.compile(
    r"\b(?P<word>I|me|my|you|your)\b(?:['’](?P<short>m|re|ve|ll|d)\b)?"
    r"(?P<adverb> (?:\w+ly|also|just|never|always|still|often|already|even)\b)?"
    r"(?P<verb> [a-z]+(?:['’]t)?\b)?",
    re.IGNORECASE,
)
# Where "I" may be a quoted person or a numeral, and "mine" a pit.
_NOT_THE_SPEAKER = re.compile(
    r'["“]|\b(?:said|says|wrote|asked|shouted|replied)[,:]|\w [A-Z]\w+ I\b|\bmine\b'
)
_LONG_FORMS = {"m": " is", "re": " is", "ve": " has", "ll": " will", "d": " would"}
_THIRD_PERSON = {
    "am": "is",
    "are": "is",
    "aren't": "isn't",
    "were": "was",
    "weren't": "wasn't",
    "have": "has",
    "haven't": "hasn't",
    "do": "does",
    "don't": "doesn't",
    "go": "goes",
}
_AUXILIARIES = word_set("can could will would shall should may might must do did")
_UNCHANGED = _AUXILIARIES | word_set("put read cut set hit let")
# After these, "you" is a subject.
_BEFORE_SUBJECT = word_set(
    "if that when because and but so think know hope guess suppose sure as before after then , "
    "what where how why"
)


def speaker_name(label: str) -> str:
    return label.strip("#")


def third_person(statement: Statement) -> str:
    """So "I want your pen" becomes "Ann wants Bob's pen". Prose is returned as it is."""
    if statement.speaker is None or _NOT_THE_SPEAKER.search(statement.text):
        return statement.text
    text = _ADDRESS.sub("", _FILLERS.sub("", statement.text))
    speaker = speaker_name(statement.speaker)
    listener = statement.listener and speaker_name(statement.listener)

    def rename(match: re.Match[str]) -> str:
        word, verb = match["word"].lower(), match["verb"] or ""
        name = listener if word.startswith("you") else speaker
        if name is None:
            return match[0]
        before = re.findall(r"\w+|,", text[: match.start()].lower())[-1:]
        if word in ("my", "your"):
            name += "'s"
        elif match["short"]:
            had = verb == " better"
            name += " had" if had else _LONG_FORMS[match["short"].lower()]
        elif _AUXILIARIES.isdisjoint(before) and (
            word == "i" or (word == "you" and _BEFORE_SUBJECT.issuperset(before))
        ):
            verb = verb and " " + _conjugated(verb[1:].replace("’", "'"))
        return name + (match["adverb"] or "") + _PERSON.sub(rename_object, verb)

    def rename_object(match: re.Match[str]) -> str:
        return rename(match) if match["word"].lower() != "you" else listener or match[0]

    return _PERSON.sub(rename, text)


def speaks_unattributed(claim: str) -> bool:
    """Whether it is a line of speech, with "I" or a question, and not a report of one."""
    unquoted = re.sub(r'["“][^"”]*["”]', "", claim)
    return bool(FIRST_OR_SECOND_PERSON.search(unquoted) or re.search(r"^\S+:|\?$", unquoted))


def swap_speakers(claim: str, speakers: list[str]) -> str | None:
    """The claim about the other of two speakers; None if that would be the same claim."""
    if len(speakers) != 2:
        return None
    either = "|".join(map(re.escape, speakers))
    swapped = re.sub(
        rf"(?P<both>\b(?:{either})#? and #?(?:{either})\b)|\b(?:{either})\b",
        lambda name: name["both"] or speakers[name[0] == speakers[0]],
        claim,
    )
    return None if swapped == claim else swapped


def _conjugated(verb: str) -> str:
    if verb in _THIRD_PERSON:
        return _THIRD_PERSON[verb]
    if verb in _UNCHANGED or lemma(verb) != verb or verb not in verbs():
        return verb
    if re.search(r"[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if re.search(r"(?:s|sh|ch|x|z)$", verb) else "s")
