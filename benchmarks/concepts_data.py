"""The papers of the concept benchmarks, and the rule that picks concepts from them.

Each row of PAPERS.jsonl has `id`, `title`, `abstract` and `sections` ({heading, text}).
The last 100 papers are for reporting, and the others for tuning.
"""

import gzip
import json
import re
from collections import Counter

from pinocchio_hf.text.lexicon import lemma, stopwords, table, word_set

HELD_OUT, CONCEPTS, PAPERS_EACH = 100, 60, 5
# Words that papers of any field use about themselves, and that make a phrase no technical term.
GENERAL = word_set(
    "paper article work result experiment experimental show present propose describe use new novel "
    "previous recent current existing different various large small high low good well best better "
    "significant significantly substantial improvement improve performance achieve obtain provide "
    "number set problem approach method technique task system study simple general important "
    "state-of-the-art wide range variety type kind way accuracy case order term main first second"
)


def read(path):
    with (gzip.open if str(path).endswith(".gz") else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def body(paper):
    return "\n\n".join(f"{s['heading']}\n\n{s['text']}" for s in paper["sections"])


def full_text(paper):
    return f"{paper['title']}\n\nAbstract\n\n{paper['abstract']}\n\n{body(paper)}"


def commonest_phrases(papers):
    """The technical phrases, by how many papers have them in the title or the abstract.

    A phrase is technical if some title has it and the full texts use it at least five times.
    Ties go to the one that they use more. A phrase gives way to a longer one that accounts for
    two thirds of its uses.
    """
    counts = Counter(
        p for paper in papers for p in _phrases(f"{paper['title']}. {paper['abstract']}")
    )
    text = " ".join(map(full_text, papers)).lower()
    titled = {phrase for paper in papers for phrase in _phrases(paper["title"])}
    uses = {phrase: n for phrase in titled if (n := text.count(phrase)) >= 5}
    kept = [
        phrase
        for phrase, n in uses.items()
        if not any(
            other != phrase and phrase in other and 3 * uses[other] >= 2 * n for other in uses
        )
    ]
    return sorted(kept, key=lambda phrase: (-counts[phrase], -uses[phrase], phrase))


def _phrases(text):
    """The last two to four words of each run of content words that ends in a noun, singular."""
    nouns, found = set(table("lemma_index")["noun"]), set()
    for *words, last in filter(None, _runs(text.lower())):
        noun = lemma(last) if last.endswith("s") else last
        if noun in nouns or noun.endswith("ing"):
            found |= {" ".join([*words[-n:], noun]) for n in (1, 2, 3) if len(words) >= n}
    return found


def _runs(text):
    run = []
    for word in re.findall(r"[a-z]+(?:-[a-z]+)*|\S", text + "."):
        if len(word) > 1 and not {word, lemma(word)} & (stopwords() | GENERAL):
            run.append(word)
        else:
            yield run
            run = []


def cases(papers, tuning=False, skip=0):
    """Each concept after the first `skip`, with the five papers of its part that use it most."""
    pool = papers[-HELD_OUT:]
    concepts = commonest_phrases(pool)[skip : skip + CONCEPTS]
    if tuning:
        pool, reported = papers[:-HELD_OUT], set(concepts)
        concepts = [c for c in commonest_phrases(pool) if c not in reported]
    texts = {paper["id"]: full_text(paper) for paper in pool}
    for concept in concepts:
        uses = Counter({id_: text.lower().count(concept) for id_, text in texts.items()})
        yield concept, {id_: texts[id_] for id_, n in uses.most_common(PAPERS_EACH) if n}
