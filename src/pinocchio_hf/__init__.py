"""Make Hugging Face summarisers write only what their source supports."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .audit import check as check
    from .checking.interface import Checker as Checker
    from .checking.interface import Claim as Claim
    from .checking.interface import Verdict as Verdict
    from .decoding.criteria import DeadEndCriteria as DeadEndCriteria
    from .decoding.mixin import BacktrackingMixin as BacktrackingMixin
    from .decoding.mixin import constrain as constrain
    from .decoding.processor import SupportedLogitsProcessor as SupportedLogitsProcessor
    from .pipelines.factory import pipeline as pipeline
    from .pipelines.factory import register_pipelines as register_pipelines
    from .policy import Policy as Policy
    from .report import Report as Report
    from .support.checks import Check as Check

# Imported on first use: torch and transformers take seconds, and `--help` should not.
_HOMES = {
    "BacktrackingMixin": ".decoding.mixin",
    "Check": ".support.checks",
    "Checker": ".checking.interface",
    "Claim": ".checking.interface",
    "DeadEndCriteria": ".decoding.criteria",
    "Policy": ".policy",
    "Report": ".report",
    "SupportedLogitsProcessor": ".decoding.processor",
    "Verdict": ".checking.interface",
    "check": ".audit",
    "constrain": ".decoding.mixin",
    "pipeline": ".pipelines.factory",
    "register_pipelines": ".pipelines.factory",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
