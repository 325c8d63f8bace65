"""The ways of summarising that the benchmarks compare, each as a function of a batch of texts."""

import gzip
import json
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from pinocchio_hf import SupportedLogitsProcessor, constrain, pipeline

WINDOW = 1024


@dataclass(frozen=True)
class Setup:
    checkpoint: str
    prompt: str = "{text}"
    generation: dict = field(default_factory=dict)
    dtype: str = "float32"


BART = Setup("facebook/bart-large-cnn", generation={"num_beams": 4})
FLAN = Setup(
    "google/flan-t5-base",
    "Summarize this article in one sentence.\n\n{text}",
    {"num_beams": 4, "max_new_tokens": 80, "no_repeat_ngram_size": 3},
)


def read_sources(path):
    with (gzip.open if str(path).endswith(".gz") else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line)["source"] for line in lines]


class Systems:
    """`self[name]` takes texts and generation settings, and returns summaries."""

    def __init__(self, setup):
        self.setup = setup
        self.model = AutoModelForSeq2SeqLM.from_pretrained(setup.checkpoint, dtype=setup.dtype)
        self.tokenizer = AutoTokenizer.from_pretrained(setup.checkpoint)
        self._built = {}

    def __getitem__(self, name):
        if name not in self._built:
            self._built[name] = self._build(name)
        return self._built[name]

    def encode(self, texts):
        prompts = [self.setup.prompt.replace("{text}", text) for text in texts]
        options = {"truncation": True, "max_length": WINDOW, "padding": True}
        return self.tokenizer(prompts, return_tensors="pt", **options)

    def _build(self, name):
        model, tokenizer, prompt = self.model, self.tokenizer, self.setup.prompt
        if name == "plain":
            return self._generating(model)
        if name == "ctranslate2":
            return self._ctranslate2()
        if name == "processor alone":
            processor = SupportedLogitsProcessor(model, tokenizer, prompt=prompt)
            return self._generating(model, logits_processor=[processor])
        if name == "pipeline":
            pipe = pipeline("summarization", model, tokenizer=tokenizer, prompt=prompt)
            return lambda texts, settings: [
                result["summary_text"]
                for result in pipe(texts, batch_size=len(texts), truncation=True, **settings)
            ]
        policy, _, precision = name.partition(" ")
        if self.setup.dtype == "bfloat16":
            precision = "bfloat16"  # for the checker too
        careful = constrain(model, tokenizer, policy, prompt=prompt, precision=precision or None)
        return self._generating(careful)

    def _generating(self, model, **parts):
        def summarize(texts, settings):
            ids = model.generate(**self.encode(texts), **settings, **parts)
            return self.tokenizer.batch_decode(ids, skip_special_tokens=True)

        return summarize

    def _ctranslate2(self):
        import ctranslate2
        import torch

        with tempfile.TemporaryDirectory() as folder:
            converter = ctranslate2.converters.TransformersConverter(self.setup.checkpoint)
            converter.convert(folder, force=True)
            translator = ctranslate2.Translator(
                folder, compute_type="float32", intra_threads=torch.get_num_threads()
            )

        def summarize(texts, settings):
            config = self.model.generation_config.to_diff_dict() | settings
            rows = [self.encode([text]).input_ids[0] for text in texts]
            results = translator.translate_batch(
                [self.tokenizer.convert_ids_to_tokens(row) for row in rows],
                beam_size=config["num_beams"],
                length_penalty=config.get("length_penalty", 1.0),
                no_repeat_ngram_size=config.get("no_repeat_ngram_size", 0),
                min_decoding_length=max(1, config.get("min_length", 0) - 1),
                max_decoding_length=config.get("max_new_tokens") or config["max_length"] - 1,
            )
            ids = [self.tokenizer.convert_tokens_to_ids(r.hypotheses[0]) for r in results]
            return self.tokenizer.batch_decode(ids, skip_special_tokens=True)

        return summarize


def time_command(setup, texts):
    """The seconds until each result of one run of the command, and the summaries."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "articles.jsonl")
        path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        command = [sys.executable, "-m", "pinocchio_hf", "summarize", path, "--json"]
        command += ["--truncation", "--model", setup.checkpoint, "--prompt", setup.prompt]
        command += ["--batch-size", "1"]
        for name, value in setup.generation.items():
            command += ["--generate", f"{name}={json.dumps(value)}"]
        seconds, summaries, last = [], [], time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as run:
            for line in run.stdout:
                now = time.perf_counter()
                seconds.append(now - last)
                summaries.append(json.loads(line)["summary_text"])
                last = now
        if run.returncode:
            raise subprocess.CalledProcessError(run.returncode, command)
    return seconds, summaries
