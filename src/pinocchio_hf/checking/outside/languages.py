"""Whether a tokenizer was made for English alone."""

from statistics import mean
from typing import Any

_ENGLISH = (
    "The council approved the new budget yesterday, "
    "although several members had asked for more time."
)
_TRANSLATIONS = (
    "Le conseil a approuvé hier le nouveau budget, "
    "bien que plusieurs membres aient demandé davantage de temps.",
    "Der Stadtrat hat gestern den neuen Haushalt beschlossen, "
    "obwohl mehrere Mitglieder um mehr Zeit gebeten hatten.",
    "El ayuntamiento aprobó ayer el nuevo presupuesto, "
    "aunque varios miembros habían pedido más tiempo.",
    "Вчера совет утвердил новый бюджет, хотя несколько членов просили дать им больше времени.",
)
# The translations cost multilingual tokenizers at most 1.2 times the English, and English ones
# at least 1.8 times.
_DEARER = 1.6
# An unknown token can stand for a whole word.
_UNKNOWN_COST = 4


def reads_only_english(tokenizer: Any) -> bool:
    def cost(text: str) -> int:
        ids = tokenizer.encode(text, add_special_tokens=False, verbose=False)
        return sum(_UNKNOWN_COST if token == tokenizer.unk_token_id else 1 for token in ids)

    english, others = cost(_ENGLISH), [cost(text) for text in _TRANSLATIONS]
    # A tokenizer for German alone is poor at the rest too, but better at German than at English.
    return min(others) > english and mean(others) > _DEARER * english
