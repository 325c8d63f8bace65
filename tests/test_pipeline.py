import pickle

import pytest
import torch
import transformers
from samples import ARTICLES, FERRY, LIBRARY, STORM
from tiny import OverlapChecker, encode, tiny_model, tiny_tokenizer
from transformers.pipelines.pt_utils import KeyDataset

from pinocchio_hf import Policy, SupportedLogitsProcessor, constrain, pipeline, register_pipelines


def build(model=None, task="summarization", policy="off", **options):
    model = model or tiny_model()
    return pipeline(task, model, tokenizer=tiny_tokenizer(), policy=policy, **options)


def plain(model, text, **settings):
    ids = model.generate(**encode([text]), **settings)
    return [text.strip() for text in tiny_tokenizer().batch_decode(ids, skip_special_tokens=True)]


def texts(results):
    return [result["summary_text"] for result in results]


@pytest.mark.parametrize("name", ["bart", "t5"])
@pytest.mark.parametrize("settings", [{}, {"num_beams": 3}, {"max_new_tokens": 4}])
def test_off_writes_what_generate_does_alone_and_in_batches(name, settings):
    model = tiny_model(name)
    expected = [plain(model, text, **settings)[0] for text in ARTICLES]
    summarize = build(model)
    assert isinstance(summarize, transformers.Pipeline)
    assert summarize(FERRY, **settings) == [{"summary_text": expected[0], "abstained": False}]
    assert texts(summarize(ARTICLES, batch_size=2, **settings)) == expected


def test_a_call_outranks_the_pipeline_which_outranks_the_task_parameters():
    model = tiny_model()
    task = {"num_beams": 3, "min_new_tokens": 7, "max_new_tokens": 9}
    model.config.task_specific_params = {"summarization": {"prefix": "summarize: ", **task}}
    prefixed = "summarize: " + STORM
    assert texts(build(model)(STORM)) == plain(model, prefixed, **task)
    summarize = build(model, num_beams=2, max_new_tokens=20)
    expected = plain(model, prefixed, num_beams=2, min_new_tokens=7, max_new_tokens=8)
    assert texts(summarize(STORM, max_new_tokens=8)) == expected
    config = transformers.GenerationConfig(max_new_tokens=3)
    expected = plain(model, prefixed, generation_config=config)
    assert texts(summarize(STORM, generation_config=config)) == expected


def test_a_prompt_replaces_the_prefix_and_is_not_the_source():
    model = tiny_model()
    model.config.task_specific_params = {"summarization": {"prefix": "summarize: "}}
    [result] = build(model, prompt="As {json}: {text} Done.")(STORM, return_report=True)
    assert texts([result]) == plain(model, f"As {{json}}: {STORM} Done.")
    assert result["report"].source == STORM


def test_text2text_has_its_own_result_keys():
    model = tiny_model("t5")
    generate = build(model, "text2text-generation", framework="pt", device=-1)
    assert generate(STORM)[0]["generated_text"] == plain(model, STORM)[0]
    ids = generate(STORM, return_tensors=True)[0]["generated_token_ids"]
    assert torch.equal(ids, model.generate(**encode([STORM]))[0])


def test_several_sequences_come_as_a_list_for_each_input():
    model, settings = tiny_model(), {"num_beams": 3, "num_return_sequences": 2}
    results = build(model)([STORM, "", LIBRARY], batch_size=3, **settings)
    expected = [plain(model, STORM, **settings), ["", ""], plain(model, LIBRARY, **settings)]
    assert list(map(texts, results)) == expected


def test_takes_columns_and_datasets_and_reads_a_generator_lazily():
    datasets = pytest.importorskip("datasets")
    summarize, table = build(), datasets.Dataset.from_dict({"text": ARTICLES})
    expected = summarize(ARTICLES)
    assert summarize(table["text"]) == expected
    assert [result for [result] in summarize(KeyDataset(table, "text"))] == expected
    waiting = iter(ARTICLES)
    assert next(summarize(waiting, batch_size=2)) == expected[:1]
    assert list(waiting) == ARTICLES[2:]
    assert summarize([]) == []


def test_loads_a_folder_and_survives_pickling(tmp_path):
    original = build()
    original.save_pretrained(tmp_path)
    loaded = pipeline("summarization", tmp_path, policy="off")
    assert pickle.loads(pickle.dumps(loaded))(ARTICLES) == original(ARTICLES)
    assert pipeline(model=tmp_path, policy="off", dtype="bfloat16").dtype == torch.bfloat16


def test_a_constrained_model_keeps_its_policy_unless_one_is_given():
    careful = constrain(tiny_model(), tiny_tokenizer(), "words")
    for given, used in ((None, "words"), ("off", "off")):
        [result] = pipeline(model=careful, policy=given)(STORM, return_report=True)
        assert result["report"].policy == used
    assert careful.processor.policy.name == "words"


def test_a_processor_among_the_generation_arguments_does_the_checking():
    model = tiny_model()
    processor = SupportedLogitsProcessor(model, tiny_tokenizer(), "words")
    results = build(model)(ARTICLES, logits_processor=[processor])
    assert results == build(model, policy="words")(ARTICLES) != build(model)(ARTICLES)
    assert processor.reports[0].source == ARTICLES[-1]


def reciting(text):
    """A pipeline whose model can write nothing but this text."""
    ids = tiny_tokenizer()(text).input_ids
    return build(prefix_allowed_tokens_fn=lambda _, done: [ids[len(done) - 1]], max_new_tokens=200)


def test_max_sentences_holds_for_one_call():
    summarize = reciting(f"{STORM} {LIBRARY}")
    assert texts(summarize(FERRY, max_sentences=1)) == [STORM]
    assert texts(summarize(FERRY)) == [f"{STORM} {LIBRARY}"]


def test_stops_after_a_stop_sequence():
    results = reciting(STORM)(STORM, stop_sequence="coast road")
    assert texts(results) == ["A storm closed the coast road"]


@pytest.mark.parametrize("text", ["", " \n\t"])
def test_abstains_on_blank_text(text):
    assert build()(text) == [{"summary_text": "", "abstained": True, "reason": "empty_source"}]


@pytest.mark.parametrize("text", ["Storm", "🌧️⛴️", "渡轮周日停航。", "1 2 3\n4 5 6", "\0\x01\x7f"])
def test_odd_text_gets_supported_text_or_an_abstention(text):
    [result] = build(policy=Policy(checker=OverlapChecker()))(text, return_report=True)
    assert result["abstained"] == (result["summary_text"] == "")
    assert result["abstained"] or result["report"].supported


@pytest.mark.parametrize(
    "text, error, message",
    [
        (None, TypeError, "not NoneType"),
        (b"\xff\xfe", TypeError, "not bytes"),
        ("bad \udcff", ValueError, "surrogates"),
        ("x" * 100_000, ValueError, "without a space"),
        ("word " * 400_001, ValueError, "limit is 2,000,000"),
    ],
    ids=["none", "bytes", "surrogate", "no spaces", "too long"],
)
def test_a_bad_input_raises_or_is_recorded_in_its_place(text, error, message):
    summarize = build()
    with pytest.raises(error, match=message):
        summarize(text)
    first, failed, last = summarize([STORM, text, LIBRARY], batch_size=3, on_error="record")
    assert [first, last] == summarize([STORM, LIBRARY])
    assert message in failed.pop("error")
    assert failed == {"summary_text": "", "abstained": True, "reason": "error"}


def test_bad_arguments_get_clear_errors():
    with pytest.raises(ValueError, match="unsupported task 'translation_german'"):
        pipeline("translation_german")
    with pytest.raises(ValueError, match="tokenizer="):
        pipeline(model=tiny_model())
    with pytest.raises(ValueError, match="{text}"):
        build(prompt="Summarize.")
    for name, value in (("on_error", "skip"), ("batch_size", 0), ("max_sentences", 0)):
        with pytest.raises(ValueError, match=name):
            build()(STORM, **{name: value})


def test_registering_gives_the_task_back_to_transformers(tmp_path, monkeypatch):
    module = transformers.pipelines
    registry = module.PIPELINE_REGISTRY
    monkeypatch.setattr(registry, "supported_tasks", dict(registry.supported_tasks))
    monkeypatch.setattr(registry, "task_aliases", registry.task_aliases)
    monkeypatch.setattr(module, "REMOVED_TASKS", dict(getattr(module, "REMOVED_TASKS", {})), False)
    build().save_pretrained(tmp_path)
    with pytest.raises(KeyError):
        transformers.pipeline("summarization", str(tmp_path))
    register_pipelines()
    summarize = transformers.pipeline("summarization", str(tmp_path), policy="words")
    assert summarize(ARTICLES) == build(policy="words")(ARTICLES)
    translate = transformers.pipeline("translation_en_to_nl", str(tmp_path))
    assert "translation_text" in translate(STORM)[0]
    summarize.save_pretrained(tmp_path)
    assert "custom_pipelines" not in (tmp_path / "config.json").read_text()
