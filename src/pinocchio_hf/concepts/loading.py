"""Models by name or folder, each loaded once."""

from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Any

DEFAULT_MODEL = "google/flan-t5-base"
DEFAULT_RANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"


def load_model(model: Any, tokenizer: Any, device: Any) -> tuple[Any, Any]:
    """Each is a name, a folder or the thing itself. The tokenizer defaults to the model's."""
    if hasattr(model, "config") and not model.config.is_encoder_decoder:
        raise ValueError(f"describe needs an encoder-decoder model, not {type(model).__name__}")
    if tokenizer is None and getattr(model, "processor", None):
        tokenizer = model.processor.vocabulary.tokenizer
    if tokenizer is None and not (tokenizer := getattr(model, "name_or_path", model)):
        raise ValueError("this model was not loaded by name, so pass its tokenizer= too")
    return _loaded("model", model, device), _loaded("tokenizer", tokenizer, None)


def load_ranker(ranker: Any, device: Any = None) -> Any:
    return _loaded("ranker", ranker, device)


def _loaded(kind: str, given: Any, device: Any) -> Any:
    if not isinstance(given, str | PathLike):
        return given
    # A folder that has been trained into again holds another model.
    changed = Path(given).stat().st_mtime_ns if Path(given).is_dir() else None
    return _cached(kind, str(given), None if device is None else str(device), changed)


@lru_cache(maxsize=4)
def _cached(kind: str, name: str, device: str | None, changed: int | None) -> Any:
    return load(kind, name, device)


def load(kind: str, name: str, device: str | None = None, **options: Any) -> Any:
    """A fresh "model", "tokenizer" or "ranker"."""
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    try:
        if kind == "tokenizer":
            return AutoTokenizer.from_pretrained(name)
        if kind == "model":
            return AutoModelForSeq2SeqLM.from_pretrained(name, **options).to(device or "cpu")
        from sentence_transformers import CrossEncoder

        return CrossEncoder(name, device=device, model_kwargs={"dtype": "float32"}, **options)
    except (OSError, ValueError) as error:
        raise OSError(f"cannot load the {kind} {name}: {error}") from error
