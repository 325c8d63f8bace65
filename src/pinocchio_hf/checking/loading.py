"""From what a user gives as `checker=` to a checker. One that has a name is loaded once."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Any

import torch

from ..text.document import Document
from ..text.language import is_english, language_of
from .adapter import SETTINGS_FILE
from .interface import DEFAULT_CHECKER, Checker, Claim, Verdict
from .outside import load_outside
from .retrieval import ENGLISH, MULTILINGUAL, Retriever
from .trained import TrainedChecker

#: The folders of the two checkers that ship with the package.
OURS = {name: Path(__file__).with_name("weights") / name for name in ("english", "multilingual")}
#: The English model was also trained on these, and reads them better than the smaller one does.
ALSO_READ = ("fr", "de", "es")
_lock = threading.RLock()


class ByLanguage:
    """The default. The multilingual model is fetched only when a text needs it."""

    def __init__(self, device: str, precision: str | None) -> None:
        self._settings = device, precision
        self._checkers = {"english": load_checker("english", device, precision)}

    def judge(self, claims: Sequence[Claim], document: Document) -> list[Verdict]:
        found: dict[Claim, Verdict] = {}
        names = [_reader(claim.text, document) for claim in claims]
        for name in set(names):
            if name not in self._checkers:
                self._checkers[name] = load_checker(name, *self._settings)
            own = [claim for claim, each in zip(claims, names, strict=True) if each == name]
            found.update(zip(own, self._checkers[name].judge(own, document), strict=True))
        return [found[claim] for claim in claims]


def _reader(claim: str, document: Document) -> str:
    languages = {document.language, language_of(claim)}
    return "english" if languages <= {"en", *ALSO_READ} else "multilingual"


def is_in_english(claim: str, document: Document) -> bool:
    return document.is_english and is_english(claim)


def can_read(checker: Checker | None, claim: str, document: Document) -> bool:
    """An English checker's word on another language is worth nothing."""
    return not getattr(checker, "reads_only_english", False) or is_in_english(claim, document)


def load_checker(checker: object, device: Any = None, precision: str | None = None) -> Checker:
    if isinstance(checker, Checker):
        return checker
    if device is None:
        device = torch.accelerator.current_accelerator(check_available=True) or "cpu"
    # "cuda" and "cuda:0" are one place, and a model should be there only once.
    place = str(torch.device(device)).removesuffix(":0")
    if not isinstance(checker, str | PathLike):
        return _outside(checker, place, precision)
    folder = OURS.get(str(checker), Path(checker))
    settings = folder / SETTINGS_FILE
    with _lock:
        # A folder that was trained again is another checker.
        version = settings.stat().st_mtime_ns if settings.exists() else None
        return _named(str(folder if version else checker), version, place, precision)


@lru_cache(maxsize=4)
def _named(name: str, version: int | None, device: str, precision: str | None) -> Checker:
    if name == DEFAULT_CHECKER:
        return ByLanguage(device, precision)
    if version is None:
        return _outside(name, device, precision)
    try:
        return TrainedChecker(Path(name), device, precision)
    except OSError as error:
        raise OSError(f"cannot load the checker {name}: {error}") from error


def _outside(checker: object, device: str, precision: str | None) -> Checker:
    loaded = load_outside(checker, device, precision)
    loaded.retriever = _retriever(ENGLISH if loaded.reads_only_english else MULTILINGUAL, device)
    return loaded


_retriever = lru_cache(maxsize=2)(Retriever)
