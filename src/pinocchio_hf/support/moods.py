"""The ways in which a lead keeps what follows from being asserted, and how a claim shows it."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Mood:
    #: Patterns: of a lead that sets it, of one that only seems to, and of a claim that keeps it.
    set_by: str
    unless: str | None
    kept_by: str

    def is_set_by(self, lead: str) -> bool:
        return bool(_found(self.set_by, lead)) and not (self.unless and _found(self.unless, lead))

    def is_kept(self, claim: str, item: str) -> bool:
        """By a word that the item does not have anyway."""
        return not _found(self.kept_by, claim) <= _found(self.kept_by, item)


_MIGHT = r"might|(?-i:may)|could|would|possib\w+|potential\w*|risks?"
_DOUBTED = r"myths?|rumou?r\w*|misconceptions?|alleg\w+"
_TURNED_DOWN = r"reject\w*|refus\w+|declined|den(?:y|ies|ied)|ruled out|cancell?ed|abandoned"
DENIED = Mood(
    rf"{_DOUBTED}|{_TURNED_DOWN}|(?:are|is|were) (?:\w+ )?(?:false|untrue|wrong|incorrect|not true)"
    r"|false (?:claims|statements)|(?:decided|voted) against|^removed|^deprecated|out of scope"
    r"|don['’]ts|non-goals|(?:not|never|\w+n['’]t)(?: \w+)?(?: the following)?(?=\W*$)|avoid",
    r"reasons?|because|why|forget|miss|fixed|debunk\w*|to avoid \w+",
    rf"{_DOUBTED}|{_TURNED_DOWN}|not?|never|\w+n['’]t|cannot|false\w*|untrue|wrong\w*|incorrect\w*|"
    r"against|avoid\w*|remov\w+|drop\w*|deprecat\w+|claim\w*|bans?|banned|exclu\w+|scope",
)
_CONDITIONAL = Mood(
    rf"(?:^|(?<=, ))(?:if|unless|in case|in the event|suppose)|^should|(?:{_MIGHT})(?=\W*$)",
    r"if (?:I|any|you (?:missed|have any))",
    rf"if|unless|should|in case|in the event|depend\w*|{_MIGHT}",
)
_PROPOSED = Mood(
    r"proposals?|proposed|suggest\w+|ideas|recommendations?",
    rf"approved|adopted|accepted|passed|agreed|{_TURNED_DOWN}|against|(?:method|model|approach)s?",
    rf"propos\w+|suggest\w*|recommend\w*|plans?|planned|ideas?|consider\w*|should|want\w*|{_MIGHT}",
)
_QUOTED = Mood(
    r"wrote(?=:$)",
    None,
    r"wr[io]t\w+|sa(?:id|ys?)|told|tells|according|(?:ask|report|stat|announc|claim|mention|not|"
    r"request|suggest|propos|explain|warn|believ|expect)(?:ed|e?s)|thought|thinks",
)
TO_DO = Mood(
    "", None, r"will|must|should|needs?|yet|still|pending|not|to (?:do|be)|(?:is|are|has|have) to"
)


def moods(lead: str) -> list[Mood]:
    return [mood for mood in (DENIED, _CONDITIONAL, _PROPOSED, _QUOTED) if mood.is_set_by(lead)]


def _found(pattern: str, text: str) -> set[str]:
    return {word.lower() for word in re.findall(rf"\b(?:{pattern})\b", text, re.IGNORECASE)}
