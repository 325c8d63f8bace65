"""Checkers that others trained, on tiny models of their shape, against their makers' own calls."""

import json
from functools import cache
from types import SimpleNamespace

import pytest
import torch
import transformers as hf
from safetensors.torch import save_file
from sentence_transformers import CrossEncoder
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from pinocchio_hf import check
from pinocchio_hf.checking.interface import Claim, Verdict
from pinocchio_hf.checking.outside import load_outside
from pinocchio_hf.checking.outside.languages import reads_only_english
from pinocchio_hf.checking.outside.probe import require_checking
from pinocchio_hf.checking.windowed import Pair

TEXTS = [
    ("The firm will cut 40 jobs. Pay falls in {March}.", "The firm will cut jobs."),
    ("It rained.", "It didn't rain on 1,200 farms."),
]
PAIRS = [Pair(premise, Claim(claim, context="Unread words.")) for premise, claim in TEXTS]
NLI = ["contradiction", "entailment", "neutral"]
HHEM_PROMPT = (
    "<pad> Determine if the hypothesis is true given the premise?\n\n"
    "Premise: {text1}\n\nHypothesis: {text2}"
)


@cache
def tokenizer():
    """A token for each byte."""
    special = ["<pad>", "</s>", "<s>"]
    tokens = [*special, *sorted(pre_tokenizers.ByteLevel.alphabet())]
    inner = Tokenizer(models.BPE({token: i for i, token in enumerate(tokens)}, []))
    inner.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    inner.post_processor = processors.TemplateProcessing(
        single="<s> $A </s>",
        pair="<s> $A </s> </s> $B </s>",
        special_tokens=[("<s>", 2), ("</s>", 1)],
    )
    names = dict(zip(["pad_token", "eos_token", "bos_token"], special, strict=True))
    return hf.PreTrainedTokenizerFast(tokenizer_object=inner, **names)


def config(kind, labels=None):
    options = {"vocab_size": len(tokenizer()), "pad_token_id": 0, "eos_token_id": 1}
    if labels:
        options["id2label"] = dict(enumerate(labels))
    if kind == "t5":
        sizes = {"d_model": 16, "d_kv": 4, "d_ff": 16, "num_layers": 1, "num_heads": 2}
        return hf.T5Config(**sizes, **options, tie_word_embeddings=False)
    options |= {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1}
    options |= {"num_attention_heads": 2, "initializer_range": 0.5, "bos_token_id": 2}
    if kind == "deberta-v2":
        options |= {"relative_attention": True, "position_biased_input": False}
    if kind == "modernbert":
        options |= {"cls_token_id": 2, "sep_token_id": 1}
    return hf.AutoConfig.for_model(kind, **options)


def save(folder, kind, labels=None, head=hf.AutoModelForSequenceClassification):
    torch.manual_seed(0)
    model = head.from_config(config(kind, labels)).eval()
    model.save_pretrained(folder)
    tokenizer().save_pretrained(folder)
    return model


def logits(model, *texts, **inputs):
    encoded = tokenizer()(*texts, return_tensors="pt")
    with torch.no_grad():
        return model(encoded.input_ids, encoded.attention_mask, **inputs).logits[0]


def scores(checker):
    return pytest.approx([v.probability for v in load_outside(checker).read(PAIRS)], abs=1e-4)


def holder(name, **parts):
    return type(name, (), parts)()


def save_hhem(folder):
    config("t5").save_pretrained(folder / "foundation")
    tokenizer().save_pretrained(folder / "foundation")
    torch.manual_seed(0)
    t5 = hf.T5ForTokenClassification(config("t5")).eval()
    # Tied weights are stored once.
    weights = {f"t5.{k}": v for k, v in t5.state_dict().items() if "embed_tokens" not in k}
    save_file(weights, folder / "model.safetensors", {"format": "pt"})
    settings = {
        "architectures": ["HHEMv2ForSequenceClassification"],
        "auto_map": {"AutoConfig": "configuration_hhem_v2.HHEMv2Config"},
        "model_type": "HHEMv2Config",
        "id2label": {0: "hallucinated", 1: "consistent"},
        "foundation": str(folder / "foundation"),
    }
    (folder / "config.json").write_text(json.dumps(settings))
    (folder / "configuration_hhem_v2.py").write_text("raise SystemExit('its code ran')")
    return t5


KINDS = {
    "nli": lambda folder: save(folder, "roberta", NLI),
    "MiniCheck-RoBERTa": lambda folder: save(folder, "roberta", "01"),
    "MiniCheck-DeBERTa": lambda folder: save(folder, "deberta-v2"),
    "MiniCheck-Flan-T5": lambda folder: save(folder, "t5", head=hf.AutoModelForSeq2SeqLM),
    "hhem": save_hhem,
    "lettucedect-en-v1": lambda folder: save(
        folder, "modernbert", head=hf.AutoModelForTokenClassification
    ),
}


def make(tmp_path, kind):
    return tmp_path / kind, KINDS[kind](tmp_path / kind)


@pytest.mark.parametrize(
    ("labels", "support"),
    [
        (NLI, lambda x: x.softmax(0)[1]),
        (["SUPPORTED", "other"], lambda x: x.softmax(0)[0]),
        (["not_entailment", "entailment"], lambda x: x.softmax(0)[1]),
        (["fine", "Hallucinated"], lambda x: x.softmax(0)[0]),
        (["unsupported", "fine"], lambda x: x.softmax(0)[1]),
        (["consistent"], lambda x: x.sigmoid()),
        (["hallucinated"], lambda x: 1 - x.sigmoid()),
    ],
)
def test_a_cross_encoders_labels_say_which_output_is_support(tmp_path, labels, support):
    model = save(tmp_path, "roberta", labels)
    expected = [support(logits(model, *pair)).item() for pair in TEXTS]
    assert expected == scores(tmp_path)
    assert expected == scores(CrossEncoder(str(tmp_path)))


def test_a_users_object_is_left_as_it_was(tmp_path):
    save(tmp_path, "deberta-v2", ["consistent"])
    encoder = CrossEncoder(str(tmp_path), max_length=200)
    before = encoder.predict(TEXTS).tolist()
    checker = load_outside(encoder.train(), "cpu", "int8")
    assert checker.read(PAIRS) == checker.read(PAIRS)
    assert checker.premise_tokens + checker.claim_tokens < 200
    assert all(module.training and "forward" not in vars(module) for module in encoder.modules())
    assert encoder.predict(TEXTS).tolist() == before


@pytest.mark.parametrize("kind", [kind for kind in KINDS if "MiniCheck" in kind])
def test_minicheck_reads_one_joined_text(tmp_path, kind):
    folder, model = make(tmp_path, kind)
    texts = ["</s>".join(pair) for pair in TEXTS]
    if "T5" in kind:
        start = {"decoder_input_ids": torch.tensor([[0]])}
        outputs = [logits(model, f"predict: {text}", **start)[0, [3, 209]] for text in texts]
    else:
        outputs = [logits(model, text) for text in texts]
        assert scores(CrossEncoder(str(folder))) == [x.softmax(0)[1].item() for x in outputs]
    expected = [x.softmax(0)[1].item() for x in outputs]
    assert expected == scores(folder)
    scorer = holder("Inferencer", model=model, tokenizer=tokenizer())
    assert expected == scores(SimpleNamespace(model=scorer))


def test_hhem_loads_without_running_its_code(tmp_path):
    folder, t5 = make(tmp_path, "hhem")
    texts = [HHEM_PROMPT.format(text1=premise, text2=claim) for premise, claim in TEXTS]
    expected = [logits(t5, text)[0].softmax(0)[1].item() for text in texts]
    assert expected == scores(folder)
    assert expected == scores(SimpleNamespace(t5=t5, tokenzier=tokenizer(), prompt=HHEM_PROMPT))


@pytest.mark.parametrize(
    ("language", "prompt"),
    [
        ("en", "Summarize the following text:\npassage 1: {}\noutput:"),
        ("de", "Fasse den folgenden Text zusammen:\nPassage 1: {}\nAusgabe:\n"),
    ],
)
def test_lettucedetect_scores_a_claim_by_its_worst_token(tmp_path, language, prompt):
    folder = tmp_path / f"lettucedect-{language}-v1"
    model = KINDS["lettucedect-en-v1"](folder)
    outputs = [logits(model, prompt.format(p), c)[-len(c) - 1 : -1] for p, c in TEXTS]
    expected = [1 - x.softmax(-1)[:, 1].max().item() for x in outputs]
    assert expected == scores(folder)
    parts = {"model": model, "tokenizer": tokenizer(), "lang": language, "max_length": 4096}
    assert expected == scores(SimpleNamespace(detector=holder("TransformerDetector", **parts)))


def test_lettucedetect_marks_whole_words_of_the_claim(tmp_path):
    checker = load_outside(make(tmp_path, "lettucedect-en-v1")[0])
    marked = torch.tensor(tokenizer().convert_tokens_to_ids(list("d2s")))

    def mark(input_ids, **_):
        doubt = torch.isin(input_ids, marked) * 8.0 - 4
        return SimpleNamespace(logits=torch.stack([-doubt, doubt], -1))

    checker.model.forward = mark
    claim = TEXTS[1][1]
    bad, good = checker.read([PAIRS[1], Pair("It did.", Claim("Rain fell."))])
    assert [claim[slice(*span)] for span in bad.unsupported] == ["didn't", "1,200 farms"]
    assert bad.probability < 0.5 < good.probability and not good.unsupported


@pytest.mark.parametrize("kind", KINDS)
def test_the_longest_premise_and_claim_are_read_whole(tmp_path, kind):
    checker = load_outside(make(tmp_path, kind)[0])
    seen = []
    table = next(m for m in checker.model.modules() if isinstance(m, torch.nn.Embedding))
    for module in checker.model.modules():
        if isinstance(module, torch.nn.Embedding) and module.weight is table.weight:
            module.register_forward_pre_hook(lambda _, inputs: seen.extend(inputs[0][0].tolist()))
    checker.read([Pair("#" * checker.premise_tokens, Claim("%" * checker.claim_tokens))])
    counts = [seen.count(i) for i in tokenizer().convert_tokens_to_ids(["#", "%"])]
    assert counts == [checker.premise_tokens, checker.claim_tokens]
    assert checker.premise_tokens > 350 and checker.claim_tokens > 120


@pytest.mark.parametrize(
    ("kind", "labels", "head", "message"),
    [
        ("roberta", NLI, hf.AutoModelForMaskedLM, "no trained classifier head"),
        ("roberta", "01", hf.AutoModel, "no trained classifier head"),
        ("roberta", ["LABEL_0"], hf.AutoModelForSequenceClassification, "may be a ranker"),
        ("roberta", "01", hf.AutoModelForSequenceClassification, "against its denial"),
        ("roberta", ["sad", "glad"], hf.AutoModelForSequenceClassification, "are sad, glad"),
        ("roberta", None, hf.AutoModelForSequenceClassification, "are LABEL_0, LABEL_1"),
        ("roberta", ["unsupported", *"ab"], hf.AutoModelForSequenceClassification, "labels are"),
        ("roberta", ["O", "PER", "LOC"], hf.AutoModelForTokenClassification, "tags tokens"),
        ("roberta", None, hf.AutoModelForTokenClassification, "against its denial"),
        ("roberta", None, hf.AutoModelForCausalLM, "language model"),
        ("t5", None, hf.AutoModelForSeq2SeqLM, "against its denial"),
    ],
)
def test_a_model_that_is_not_a_checker_is_refused(tmp_path, kind, labels, head, message):
    save(tmp_path, kind, labels, head)
    with pytest.raises(ValueError, match=message):
        load_outside(tmp_path)


def test_an_object_that_is_not_a_checker_is_refused(tmp_path):
    model = save(tmp_path, "roberta", NLI, hf.AutoModelForMaskedLM)
    for thing in (model, 7, CrossEncoder(str(tmp_path))):
        with pytest.raises(ValueError, match="is not a checker"):
            load_outside(thing)


@pytest.mark.parametrize(("same", "denied"), [(0.99, 0.97), (0.99, 0.6), (0.1, 0.9), (0.52, 0.48)])
def test_the_probe_wants_a_denial_to_fail(same, denied):
    def scoring(same, denied):
        return SimpleNamespace(
            read=lambda pairs: [Verdict(same if p == c.text else denied) for p, c in pairs]
        )

    require_checking(scoring(0.9, 0.1), "it")
    with pytest.raises(ValueError, match="not a checker"):
        require_checking(scoring(same, denied), "it")


@pytest.mark.parametrize("kind", ["nli", "MiniCheck-Flan-T5", "hhem"])
def test_files_that_cannot_be_read_are_an_os_error(tmp_path, kind):
    folder, _ = make(tmp_path, kind)
    (folder / "model.safetensors").write_text("cut short")
    for name in (folder, tmp_path, tmp_path / "absent"):
        with pytest.raises(OSError, match="^cannot load the checker "):
            load_outside(name)


@pytest.mark.parametrize(
    ("name", "english"),
    [
        ("MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli", True),
        ("MoritzLaurer/mDeBERTa-v3-base-mnli-xnli", False),
        ("FacebookAI/roberta-base", True),
        ("FacebookAI/xlm-roberta-base", False),
        ("google-bert/bert-base-uncased", True),
        ("google-bert/bert-base-multilingual-cased", False),
        ("google/flan-t5-base", True),
    ],
)
def test_a_tokenizer_shows_whether_its_model_reads_only_english(name, english):
    assert reads_only_english(hf.AutoTokenizer.from_pretrained(name)) == english


@pytest.mark.parametrize("kind", KINDS)
def test_check_takes_each_kind(tmp_path, kind):
    folder, _ = make(tmp_path, kind)
    source, claim = "The firm will cut jobs, and pay will fall.", "Pay will fall."
    [verdict] = load_outside(folder).read([Pair(source, Claim(claim))])
    [sentence] = check(source, claim, checker=str(folder)).sentences
    assert sentence.score == pytest.approx(verdict.probability, abs=1e-3)
    assert sentence.evidence == [(0, len(source))]
