"""Pointer-generator networks and coverage (See, Liu and Manning 2017).

Importing this package registers its models with transformers' Auto classes.
"""

from transformers import AutoConfig, AutoModelForSeq2SeqLM, AutoTokenizer

from .config import PointerGeneratorConfig, PointerHeadConfig
from .head import PointerHeadForConditionalGeneration
from .network import PointerGeneratorForConditionalGeneration
from .processors import CoverageLogitsProcessor, PointerLogitsProcessor
from .tokenizer import PointerGeneratorTokenizer

__all__ = [
    "CoverageLogitsProcessor",
    "PointerGeneratorConfig",
    "PointerGeneratorForConditionalGeneration",
    "PointerGeneratorTokenizer",
    "PointerHeadConfig",
    "PointerHeadForConditionalGeneration",
    "PointerLogitsProcessor",
]

for _model in (PointerGeneratorForConditionalGeneration, PointerHeadForConditionalGeneration):
    AutoConfig.register(_model.config_class.model_type, _model.config_class)
    AutoModelForSeq2SeqLM.register(_model.config_class, _model)
AutoTokenizer.register(PointerGeneratorConfig, PointerGeneratorTokenizer)
