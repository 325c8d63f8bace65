"""Tells which kind of checker a name, a folder or an object is."""

import os
from pathlib import PurePath
from typing import Any

import transformers as hf

from ...runtime.linear import check_precision
from ..windowed import WindowedChecker
from . import hhem, lettuce
from .checkpoints import make_fast, read_config, read_model, read_tokenizer, reading
from .cross_encoder import CrossEncoderChecker
from .labels import are_digits, telling_label
from .minicheck import MiniCheck
from .probe import require_checking


def load_outside(
    checker: object, device: str | None = None, precision: str | None = None
) -> WindowedChecker:
    """`device` and `precision` are for a name or a folder. An object is used as it is."""
    check_precision(precision)
    if isinstance(checker, str | os.PathLike):
        return _from_name(os.fspath(checker), device, precision)
    return _from_object(checker)


def _from_name(name: str, device: str | None, precision: str | None) -> WindowedChecker:
    config = read_config(name)
    architecture = "".join(config.get("architectures") or ())
    labels = config.get("id2label") or {0: "LABEL_0", 1: "LABEL_1"}

    def load(kind: Any, **options: Any) -> Any:
        return make_fast(read_model(kind, name, **options), device, precision)

    if architecture.startswith("HHEMv2"):
        home = config.get("foundation", hhem.FOUNDATION)
        with reading(name):
            shape = hf.T5Config.from_pretrained(home)
        # Its own class only wraps the stock one, as `t5`.
        t5 = load(hf.T5ForTokenClassification, config=shape, key_mapping={r"^t5\.": ""})
        return hhem.HHEM(t5, read_tokenizer(name, home), config.get("prompt", hhem.PROMPT))
    if architecture.endswith(("ForCausalLM", "LMHeadModel")):
        raise ValueError(
            f"{name} is not a checker: it is a language model, with no classifier head. "
            "To have it judge, pass an object with a method judge(claims, document)"
        )
    if architecture.endswith("ForTokenClassification"):
        if len(labels) != 2:
            raise ValueError(f"{name} is not a checker: it tags tokens with {len(labels)} labels")
        model, language = load(hf.AutoModelForTokenClassification), lettuce.language_in(name)
        return _tried(lettuce.LettuceDetect(model, read_tokenizer(name), language), name, "lettuce")
    if architecture == "T5ForConditionalGeneration":
        model = load(hf.AutoModelForSeq2SeqLM)
        return _tried(MiniCheck(model, read_tokenizer(name)), name, "minicheck")
    if _is_minicheck(labels, name):
        model = load(hf.AutoModelForSequenceClassification)
        return _tried(MiniCheck(model, read_tokenizer(name)), name, "minicheck")
    return _from_encoder(make_fast(_read_encoder(name, device), device, precision), name)


def _read_encoder(name: str, device: str | None) -> Any:
    from sentence_transformers import CrossEncoder

    with reading(name):
        encoder = CrossEncoder(name, device=device, model_kwargs={"dtype": "float32"})
    if type(encoder.model).__name__.endswith("ForSequenceClassification"):
        # A CrossEncoder does not say which weights it lacked. As stored, they are only mapped.
        read_model(type(encoder.model), name, dtype="auto")
    return encoder


def _from_object(checker: Any) -> WindowedChecker:
    # HHEM spells it so.
    tokenizer = getattr(checker, "tokenzier", None) or getattr(checker, "tokenizer", None)
    if hasattr(checker, "t5") and hasattr(checker, "prompt") and tokenizer is not None:
        return hhem.HHEM(checker.t5, tokenizer, checker.prompt)
    detector = getattr(checker, "detector", checker)
    if type(detector).__name__ == "TransformerDetector":
        language = getattr(detector, "lang", "en")
        return lettuce.LettuceDetect(
            detector.model, detector.tokenizer, language, detector.max_length
        )
    scorer: Any = getattr(checker, "model", None)
    if type(scorer).__name__ == "Inferencer":
        return MiniCheck(scorer.model, scorer.tokenizer)
    if all(hasattr(checker, part) for part in ("predict", "model", "tokenizer", "activation_fn")):
        return _from_encoder(checker, checker.config.name_or_path or "the CrossEncoder")
    raise ValueError(
        f"a {type(checker).__name__} is not a checker: pass a model's name or folder, a "
        "CrossEncoder, the object of MiniCheck, HHEM or LettuceDetect, or an object with a method "
        "judge(claims, document)"
    )


def _from_encoder(encoder: Any, name: str) -> WindowedChecker:
    labels = encoder.config.id2label
    if _is_minicheck(labels, name):
        return _tried(MiniCheck(encoder.model, encoder.tokenizer), name, "minicheck")
    checker = CrossEncoderChecker(encoder)
    # A head that the checkpoint did not come with may never have been trained.
    stored = encoder.config.architectures or []
    if telling_label(labels) is None or type(encoder.model).__name__ not in stored:
        require_checking(checker, name)
    return checker


def _is_minicheck(labels: dict[int, str], name: str) -> bool:
    unnamed = len(labels) == 2 and telling_label(labels) is None
    return are_digits(labels) or (unnamed and _is_called(name, "minicheck"))


def _tried(checker: WindowedChecker, name: str, family: str) -> WindowedChecker:
    """Models for other tasks have the same shape, so one of another name must prove itself."""
    if not _is_called(name, family):
        require_checking(checker, name)
    return checker


def _is_called(name: str, family: str) -> bool:
    return family in PurePath(name).name.lower()
