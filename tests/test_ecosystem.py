"""Trainers, adapters, caches, the compiler, datasets, and working offline."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import datasets
import peft
import pytest
import torch
import transformers as hf
from samples import ARTICLES
from tiny import encode, tiny_model, tiny_policy, tiny_tokenizer

from pinocchio_hf import SupportedLogitsProcessor, check, constrain, pipeline
from pinocchio_hf.cli.main import main

EXAMPLES = Path(__file__).parent.parent / "examples"


def texts(model, **settings):
    ids = model.generate(**encode(ARTICLES), num_beams=2, **settings)
    return [text.strip() for text in tiny_tokenizer().batch_decode(ids, skip_special_tokens=True)]


def lora():
    targets = ["q_proj", "v_proj"]
    return peft.LoraConfig(
        task_type="SEQ_2_SEQ_LM", target_modules=targets, init_lora_weights=False
    )


@pytest.mark.parametrize("policy", ["words", "grounded"])
def test_a_trainer_trains_and_predicts_with_a_constrained_model(policy, tmp_path):
    tokenizer = tiny_tokenizer()
    careful = constrain(tiny_model(), tokenizer, tiny_policy(policy))
    careful.generation_config.update(num_beams=2, max_new_tokens=60)
    rows = [dict(tokenizer(text, text_target=text[: 9 + n])) for n, text in enumerate(ARTICLES)]
    arguments = hf.Seq2SeqTrainingArguments(
        tmp_path,
        max_steps=2,
        learning_rate=0.001,
        predict_with_generate=True,
        per_device_eval_batch_size=2,
        use_cpu=True,
        disable_tqdm=True,
        report_to=[],
    )
    collator = hf.DataCollatorForSeq2Seq(tokenizer, careful)
    trainer = hf.Seq2SeqTrainer(careful, arguments, collator, rows, processing_class=tokenizer)
    before = trainer.predict(rows).metrics["test_loss"]
    trainer.train()
    result = trainer.predict(rows)
    assert result.metrics["test_loss"] != before
    ids = torch.tensor(result.predictions).clamp(min=0)
    predicted = [text.strip() for text in tokenizer.batch_decode(ids, skip_special_tokens=True)]
    assert any(predicted) and predicted == texts(careful)


def test_adapters_can_be_switched_disabled_and_merged():
    adapted = peft.get_peft_model(tiny_model(), lora()).eval()
    adapted.add_adapter("other", lora())
    careful, seen = constrain(adapted, tiny_tokenizer(), "off"), set()
    processor = SupportedLogitsProcessor(adapted, tiny_tokenizer(), "off")
    for name in ("default", "other"):
        adapted.set_adapter(name)
        assert texts(careful) == texts(adapted) == texts(adapted, logits_processor=[processor])
        seen.add(tuple(texts(careful)))
    with adapted.disable_adapter():
        assert texts(careful) == texts(tiny_model())
    assert len(seen | {tuple(texts(tiny_model()))}) == 3
    expected = texts(adapted)
    adapted.merge_and_unload()
    assert texts(careful) == expected


def test_the_command_takes_an_adapter(tmp_path, capsys):
    pipeline(model=tiny_model(), tokenizer=tiny_tokenizer(), policy="off").save_pretrained(tmp_path)
    adapted = peft.get_peft_model(tiny_model(), lora()).eval()
    adapted.save_pretrained(tmp_path / "adapter")
    (tmp_path / "a.txt").write_text(ARTICLES[0])
    base = hf.AutoModelForSeq2SeqLM.from_pretrained(tmp_path)
    expected = texts(peft.PeftModel.from_pretrained(base, tmp_path / "adapter"))[0]
    command = ["summarize", tmp_path / "a.txt", "--model", tmp_path, "--policy=off", "--json"]
    for more in ([], ["--adapter", tmp_path / "adapter"]):
        assert main(list(map(str, [*command, "--num-beams=2", *more]))) == 0
        assert (json.loads(capsys.readouterr().out)["summary_text"] == expected) == bool(more)


@pytest.mark.parametrize("compiled", ["no", "forward", "module", "in place"])
def test_a_static_cache_and_the_compiler_change_nothing(compiled):
    policy, model = tiny_policy("words"), tiny_model()
    expected = texts(constrain(model, tiny_tokenizer(), policy), max_new_tokens=4)
    if compiled == "forward":
        model.forward = torch.compile(model.forward, backend="eager")
    elif compiled == "module":
        model = torch.compile(model, backend="eager")
    elif compiled == "in place":
        model.compile(backend="eager")
    settings = {"cache_implementation": "static", "max_new_tokens": 4}
    assert texts(constrain(model, tiny_tokenizer(), policy), **settings) == expected
    processor = SupportedLogitsProcessor(model, tiny_tokenizer(), policy)
    assert texts(model, logits_processor=[processor], **settings) == expected


def test_a_pipeline_maps_over_a_dataset():
    summarize = pipeline(model=tiny_model(), tokenizer=tiny_tokenizer(), policy="words")
    table = datasets.Dataset.from_dict({"text": ARTICLES})
    mapped = table.map(lambda rows: {"result": summarize(rows["text"])}, batched=True, batch_size=2)
    expected = [result["summary_text"] for result in summarize(table["text"])]
    assert [result["summary_text"] for result in mapped["result"]] == expected


def test_every_interface_runs_offline_once_its_models_are_cached(real, tmp_path):
    real("google-t5/t5-small")
    check(ARTICLES[2], "Bad weather shut the road.")  # Fetches the checker's models.
    (tmp_path / "a.txt").write_text(ARTICLES[2])
    program = """
import sys
def refuse(event, arguments):
    assert event not in ("socket.connect", "socket.getaddrinfo"), arguments
sys.addaudithook(refuse)
from pinocchio_hf.cli.main import main
model = ["--model", "google-t5/t5-small", "--num-beams=1", "--max-new-tokens=20"]
assert main(["summarize", "a.txt", *model]) == 0
assert main(["check", "a.txt", "--summary", "A storm shut the road."]) == 0
"""
    offline = os.environ | {"HF_HUB_OFFLINE": "1"}
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, env=offline, check=True)


def test_two_ray_workers_give_what_one_process_does(tmp_path):
    # Starting Ray asks cloud metadata addresses where it is, so it gets a network of its own.
    isolated = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && "$@"', "-"]
    if not shutil.which("unshare") or subprocess.run([*isolated, "true"]).returncode:
        pytest.skip("no network namespace to run Ray in")
    summarize = pipeline(model=tiny_model(), tokenizer=tiny_tokenizer(), policy="words")
    summarize.save_pretrained(tmp_path)
    rows = [*ARTICLES, "", *ARTICLES[::-1]]
    program = (
        "import json, runpy\n"
        f"example = runpy.run_path({str(EXAMPLES / 'many_workers.py')!r})\n"
        f"options = dict(model={str(tmp_path)!r}, policy='words')\n"
        f"results = example['summarize_on_ray']({rows!r}, 2, **options)\n"
        "open('results.json', 'w').write(json.dumps(results))"
    )
    subprocess.run(
        [*isolated, sys.executable, "-c", program], cwd=tmp_path, check=True, timeout=400
    )
    assert json.loads((tmp_path / "results.json").read_text()) == summarize(rows)
