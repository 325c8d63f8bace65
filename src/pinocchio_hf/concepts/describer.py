"""`describe()`: a short description of a concept that some papers support."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

from ..decoding.mixin import constrain
from ..policy import Policy
from ..report import Report, Sentence
from ..runtime.architectures import input_limit
from ..settings import overlay
from ..support.prompt import check_prompt
from ..support.source import Source
from ..text.lexicon import content_lemmas
from .composing import SENTENCES, compose, copies, defining_first, points
from .definitions import overstates, tells_of
from .loading import DEFAULT_MODEL, DEFAULT_RANKER, load_model, load_ranker
from .names import Names
from .passages import Papers, named, split_passages
from .prompts import MAX_SOURCE_TOKENS, PROMPT, fill, fits
from .selection import PASSAGES, best, mentions, ranked

# Definitions repeat short phrases, and a ban on repeated trigrams makes a model misspell them.
_GENERATION = {"num_beams": 3, "max_new_tokens": 80, "min_length": 5, "no_repeat_ngram_size": 6}
# Named in fewer passages than this, with nothing said of it, a concept is not discussed.
_IN_PASSING = 2
_CITED = 3


def describe(
    concept: str,
    papers: Papers,
    aliases: Sequence[str] = (),
    *,
    model: Any = DEFAULT_MODEL,
    tokenizer: Any = None,
    ranker: Any = DEFAULT_RANKER,
    policy: str | PathLike[str] | Policy = "grounded",
    prompt: str = PROMPT,
    passages: int = PASSAGES,
    fallback: bool = True,
    device: Any = None,
    precision: str | None = None,
    **generation: Any,
) -> Report:
    """A `Report` whose sentences cite the papers, which are texts or a mapping of names to texts.

    `model`, `tokenizer` and `ranker` are names, folders or loaded objects; one given by name is
    loaded once. With `fallback=False` the description is the model's draft and nothing else.
    Any other argument goes to `generate()`.
    """
    given, texts, policy = Names.given(concept, aliases), named(papers), Policy.named(policy)
    check_prompt(prompt)
    if passages < 1:
        raise ValueError(f"passages must be at least 1, not {passages}")
    if generation.get("num_return_sequences", 1) != 1:
        raise ValueError("describe gives one description: drop num_return_sequences")
    readable = split_passages(texts)
    found = mentions(given, readable)
    if not found:
        reason = "not_discussed" if readable else "empty_source"
        return Report("", "", policy.name, abstained=True, reason=reason)

    model, tokenizer = load_model(model, tokenizer, device)
    fit = fits(prompt, tokenizer, input_limit(model) or MAX_SOURCE_TOKENS)
    selection = best(ranked(given, found, load_ranker(ranker, device)), passages, fit)
    if not selection.passages:
        raise ValueError("no passage fits the model's window beside the prompt")
    # The source is the passages alone, and all of them: none is to be taken for a request.
    model = constrain(model, tokenizer, policy, prompt="{text}", precision=precision)
    asked = fill(prompt, selection.names.concept, selection.text)
    [draft] = model.generate(
        **tokenizer(asked, return_tensors="pt", verbose=False).to(model.device),
        **overlay(_GENERATION, generation) | {"return_dict_in_generate": True},
        source=selection.text,
    ).reports
    checker = model.processor.checker
    source = Source(selection.text)
    drafted = [
        point
        for point in points(draft.sentences, selection.names)
        if not any(overstates(each, source.text, selection.names) for each in point.sentences)
    ]
    if fallback and policy.needs_source:
        # A copy is supported as it stands, but only decoding can put it to a user's own checks.
        others = [] if policy.required else list(copies(source, selection.names, bool(checker)))
        most = policy.max_sentences or SENTENCES
        sentences = compose(drafted, others, selection.names, source, most)
        tells = any(tells_of(sentence.text, selection.names) for sentence in sentences)
        if not tells and len(found) < _IN_PASSING:
            sentences, draft = [], replace(draft, reason="only_mentioned")
    else:
        sentences = [sentence for point in defining_first(drafted) for sentence in point.sentences]
    for sentence in sentences:
        # A policy with no sentence check names no evidence: cite where the words came from.
        words = content_lemmas(sentence.text)
        spans = sentence.evidence or [s.span for s in source.document.index.cover(words, _CITED)]
        sentence.citations = selection.citations(spans, texts)
    return _report(draft, sentences)


def _report(draft: Report, sentences: list[Sentence]) -> Report:
    text = " ".join(sentence.text for sentence in sentences)
    wanted = [sentence.text for sentence in draft.sentences if sentence.origin != "copied"]
    dropped = draft.dropped + [each for each in wanted if each not in text]
    scores = [sentence.score for sentence in sentences if sentence.score is not None]
    is_checked = bool(sentences) and all(sentence.supported for sentence in sentences)
    report = replace(
        draft,
        text=text,
        abstained=not sentences,
        reason=None if sentences else draft.reason or "unsupported",
        supported=is_checked or None,
        score=min(scores) if is_checked else None,
        sentences=sentences,
        dropped=list(dict.fromkeys(dropped)),
    )
    # The trace of tokens is the draft's, and holds for no other text.
    return report if text == draft.text else replace(report, tokens=[], taken_back=[])
