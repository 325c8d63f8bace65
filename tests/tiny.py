"""Tiny random models of each architecture, with a tokenizer trained on the samples."""

import re
from functools import cache

import torch
import transformers as hf
from samples import ARTICLES, DIALOGUE
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

from pinocchio_hf import Policy, Verdict
from pinocchio_hf.checking.windowed import WindowedChecker
from pinocchio_hf.support.paper import LowEntropy, MaskedModelGuess

PAD, EOS, BOS = 0, 1, 2
ARCHITECTURES = "bart pegasus marian mbart t5 longt5 led t5gemma encoder-decoder".split()
MORE_ARCHITECTURES = "blenderbot blenderbot-small m2m_100 plbart mt5 roberta-pair".split()
# Not in the table of architectures, so it takes the ordinary path.
ORDINARY = "mvp"


@cache
def tiny_tokenizer():
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=520,
        special_tokens=["<pad>", "</s>", "<s>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator([*ARTICLES, DIALOGUE], trainer)
    tokenizer.post_processor = processors.TemplateProcessing(
        single="$A </s>", special_tokens=[("</s>", EOS)]
    )
    return hf.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer,
        pad_token="<pad>",
        eos_token="</s>",
        bos_token="<s>",
        model_input_names=["input_ids", "attention_mask"],
    )


def _config(name):
    # Eight more logits than the tokenizer has tokens, as T5 has.
    ids = {"pad_token_id": PAD, "eos_token_id": EOS, "bos_token_id": BOS}
    ids["vocab_size"] = len(tiny_tokenizer()) + 8
    layers = {"hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 2}
    layers |= {"num_attention_heads": 8, "initializer_range": 0.3, **ids}
    if name in ("encoder-decoder", "roberta-pair"):
        kind = hf.BertConfig if name == "encoder-decoder" else hf.RobertaConfig
        return hf.EncoderDecoderConfig.from_encoder_decoder_configs(kind(**layers), kind(**layers))
    if name == "t5gemma":
        half = layers | {"num_key_value_heads": 4, "head_dim": 8, "sliding_window": 6}
        return hf.T5GemmaConfig(encoder=half, decoder=half, **ids)
    if "t5" in name:
        sizes = {"d_model": 32, "d_kv": 4, "d_ff": 48, "num_layers": 2, "num_heads": 8}
        return hf.AutoConfig.for_model(name, **sizes, **ids, decoder_start_token_id=BOS)
    sizes = {"d_model": 32, "init_std": 0.3, "max_position_embeddings": 512}
    for side in ("encoder", "decoder"):
        sizes |= {f"{side}_layers": 2, f"{side}_attention_heads": 8, f"{side}_ffn_dim": 48}
    if name == "led":
        sizes |= {"attention_window": 8, "max_encoder_position_embeddings": 512}
    return hf.AutoConfig.for_model(name, **sizes, **ids, decoder_start_token_id=BOS)


def tiny_model(name="bart", seed=0, **options):
    """Its output depends on its input, and often ends before the length limit."""
    torch.manual_seed(seed)
    model = hf.AutoModelForSeq2SeqLM.from_config(_config(name), **options).eval()
    head = model.get_output_embeddings()
    weight = torch.randn_like(head.weight) * (2.5 if name in ("t5", "longt5") else 0.45)
    weight[EOS] *= 2.5
    head.weight = torch.nn.Parameter(weight)
    model.generation_config = hf.GenerationConfig(
        pad_token_id=PAD, eos_token_id=EOS, decoder_start_token_id=BOS, max_new_tokens=12
    )
    return model


def scripted_model(*scripts, unsure_of=None):
    """A tiny BART that wants to write the first script, failing that the second, and so on.

    Off its scripts it has no preference, but for ending after a full stop. Its cache carries
    each token in an extra layer, so it reads its prefix as a real model does.
    """
    tokenizer, model = tiny_tokenizer(), tiny_model("bart")
    paths = [[BOS, *tokenizer(script).input_ids] for script in scripts]
    unsure = tokenizer(unsure_of or "", add_special_tokens=False).input_ids
    noise = torch.rand(model.config.vocab_size, generator=torch.Generator().manual_seed(0))
    noise[[PAD, EOS, BOS, *range(len(tokenizer), len(noise))]] = -9.0
    noise[[n for n in range(len(tokenizer)) if not tokenizer.decode(n).strip()]] = -9.0

    def logits_after(prefix):
        logits = noise.clone()
        for rank, path in reversed(list(enumerate(paths))):
            if path[: len(prefix)] == prefix and len(prefix) < len(path):
                token = path[len(prefix)]
                logits[token] = 2.0 if token in unsure[1:-1] else 20.0 - 4 * rank
        if tokenizer.decode(prefix[-1]) == ".":
            logits[EOS] = max(logits[EOS], 10.0)
        return logits

    def follow_script(module, args, kwargs, output):
        ids = kwargs["decoder_input_ids"]
        cache = kwargs.get("cache") or kwargs.get("past_key_values")
        if cache is not None:
            layers = cache.self_attention_cache.layers
            if len(layers) == 2 and not cache.self_attention_cache.layer_class_to_replicate:
                layers.append(hf.cache_utils.DynamicLayer())
            marks = ids[:, None, :, None].float()
            ids = cache.self_attention_cache.update(marks, marks, 2)[0][:, 0, :, 0].long()
        ends = range(ids.shape[1] - output.logits.shape[1] + 1, ids.shape[1] + 1)
        rows = [torch.stack([logits_after(row[:end]) for end in ends]) for row in ids.tolist()]
        output["logits"] = torch.stack(rows)

    model.register_forward_hook(follow_script, with_kwargs=True)
    model.generation_config.max_new_tokens = 120
    return model


def encode(texts, **options):
    return tiny_tokenizer()(texts, return_tensors="pt", padding=True, **options)


class OverlapChecker(WindowedChecker):
    """Loads no model: a claim is supported if its premise has all its words."""

    premise_tokens, claim_tokens = 300, 150

    def __init__(self):
        super().__init__()
        self.asked = []

    def count(self, text):
        return len(text.split())

    def read(self, pairs):
        texts = [(premise, claim.text) for premise, claim in pairs]
        self.asked += texts
        words = [[set(re.findall(r"\w+", text.lower())) for text in pair] for pair in texts]
        return [Verdict(0.999 if claim <= premise else 0.001) for premise, claim in words]


class Credulous(OverlapChecker):
    def read(self, pairs):
        return [Verdict(0.999) for _ in pairs]


def tiny_policy(name, **changes):
    """A built-in policy that loads no pretrained model."""
    policy = Policy.named(name)
    # A random model passes so little that, with nothing in the masked model's place, it abstains.
    checks = [LowEntropy(3.2) if type(c) is MaskedModelGuess else c for c in policy.checks]
    checker = policy.checker and OverlapChecker()
    return Policy.named(policy, **({"checks": checks, "checker": checker} | changes))
