"""A tiny random checker of our own shape, with its base model and its retriever."""

import torch
import transformers as hf
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors, trainers

from pinocchio_hf.checking.adapter import Settings, attach, load_network, save

SPECIAL = {"pad_token": "[PAD]", "cls_token": "[CLS]", "sep_token": "[SEP]", "unk_token": "[UNK]"}


def tiny_checker(folder, texts, **changes):
    """Its adapter changes nothing yet, and it knows the words of `texts`. Gives its folder."""
    words = Tokenizer(models.WordLevel(unk_token="[UNK]"))
    words.normalizer, words.pre_tokenizer = normalizers.Lowercase(), pre_tokenizers.Whitespace()
    trainer = trainers.WordLevelTrainer(special_tokens=[*SPECIAL.values()], show_progress=False)
    words.train_from_iterator(texts, trainer)
    words.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    tokenizer = hf.PreTrainedTokenizerFast(tokenizer_object=words, **SPECIAL)
    sizes = {"vocab_size": len(tokenizer), "hidden_size": 32, "intermediate_size": 48}
    sizes |= {"num_attention_heads": 4, "initializer_range": 0.2}
    config = hf.DebertaV2Config(
        **sizes,
        num_hidden_layers=3,
        pooler_hidden_size=32,
        relative_attention=True,
        share_att_key=True,
        pos_att_type=["p2c", "c2p"],
        position_buckets=8,
        position_biased_input=False,
        norm_rel_ebd="layer_norm",
        id2label={0: "neutral", 1: "entailment", 2: "contradiction"},
        label2id={"neutral": 0, "entailment": 1, "contradiction": 2},
    )
    torch.manual_seed(0)
    parts = {
        "base": hf.DebertaV2ForSequenceClassification(config),
        "retriever": hf.BertModel(hf.BertConfig(**sizes, num_hidden_layers=1)),
    }
    for name, model in parts.items():
        model.save_pretrained(folder / name)
        tokenizer.save_pretrained(folder / name)
    values = {name: str(folder / name) for name in parts}
    values |= {"multilingual": False, "shared_layers": 1, "premise_tokens": 64, "claim_tokens": 32}
    settings = Settings(**values | changes)
    save(folder / "checker", settings, attach(load_network(settings, torch.float32)[0], None))
    return folder / "checker"
