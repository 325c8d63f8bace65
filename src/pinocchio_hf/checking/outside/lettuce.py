"""LettuceDetect (github.com/KRLabsOrg/LettuceDetect), which marks a claim's unsupported tokens."""

import re
from itertools import groupby
from typing import Any

from ...aliases import Span
from ..interface import Verdict
from .base import OutsideChecker, window_of

#: What it reads before a summary of one passage, by its own codes for languages.
PROMPTS = {
    "en": "Summarize the following text:\npassage 1: {}\noutput:",
    "de": "Fasse den folgenden Text zusammen:\nPassage 1: {}\nAusgabe:\n",
    "fr": "Résume le texte suivant :\npassage 1: {}\nSortie : ",
    "es": "Resume el siguiente texto:\npasaje 1: {}\nSalida: ",
    "it": "Riassumi il seguente testo:\nbrano 1: {}\nRisposta: ",
    "pl": "Streść następujący tekst:\nfragment 1: {}\nWynik: ",
    "cn": "请总结以下文本：\n段落 1: {}\n输出：\n",
}
WINDOW = 4096
# Chinese has no spaces, so each of its characters is a word.
_LETTERS = r"[^\W\u3400-\u9fff]+"
_WORD = re.compile(rf"{_LETTERS}(?:(?:['’-]|(?<=\d)[.,:](?=\d)){_LETTERS})*|\S")


class LettuceDetect(OutsideChecker):
    def __init__(self, model: Any, tokenizer: Any, language: str, longest: int = WINDOW) -> None:
        self._prompt = PROMPTS.get(language, PROMPTS["en"])
        super().__init__(model, tokenizer, window_of(model, longest), self._prompt.format(""))
        self.reads_only_english &= language == "en"

    def _read_batch(self, pairs: list[tuple[str, str]]) -> list[Verdict]:
        prompts = [self._prompt.format(premise) for premise, _ in pairs]
        claims = [claim for _, claim in pairs]
        encoded = self._encode(prompts, claims, return_offsets_mapping=True)
        doubts = self._logits(encoded).softmax(-1)[..., 1].tolist()
        verdicts = []
        for row, claim in enumerate(claims):
            offsets = encoded["offset_mapping"][row].tolist()
            own = [i for i, text in enumerate(encoded.sequence_ids(row)) if text == 1]
            marked = [offsets[i] for i in own if doubts[row][i] > 0.5]
            # So a claim is below one half just when LettuceDetect would mark some of it.
            probability = 1 - max((doubts[row][i] for i in own), default=0.0)
            verdicts.append(Verdict(probability, unsupported=_whole_words(claim, marked)))
        return verdicts


def language_in(name: str) -> str:
    """As in `lettucedect-210m-eurobert-de-v1`."""
    found = re.search(r"-([a-z]{2})-v\d", name)
    return found[1] if found else "en"


def _whole_words(claim: str, tokens: list[Span]) -> list[Span]:
    def is_marked(word: re.Match[str]) -> bool:
        return any(start < word.end() and word.start() < end for start, end in tokens)

    runs = [list(run) for marked, run in groupby(_WORD.finditer(claim), is_marked) if marked]
    return [(run[0].start(), run[-1].end()) for run in runs]
