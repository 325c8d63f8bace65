"""Seconds for every feature through each interface, on a small input and a large one.

    python benchmarks/interfaces.py ABSTRACTS.jsonl ARTICLES.jsonl [FEATURE ...]

A row has "source" and "reference". Each time is one run after a warm-up, so it shows large gaps
only. The command's times include starting up. Speech needs espeak-ng.
"""

import json
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from scipy.io import wavfile
from scipy.signal import resample_poly
from transformers import (
    AutoModelForCausalLM,
    AutoModelForSeq2SeqLM,
    AutoTokenizer,
    WhisperForConditionalGeneration,
    WhisperProcessor,
)

from pinocchio_hf import SupportedLogitsProcessor, check, constrain, pipeline
from pinocchio_hf.concepts import describe
from pinocchio_hf.metrics import analyses
from pinocchio_hf.pointer import CoverageLogitsProcessor, PointerLogitsProcessor
from pinocchio_hf.text.sentences import split_sentences

FLAN, T5 = "google/flan-t5-small", "google-t5/t5-small"
CHAT, WHISPER = "HuggingFaceTB/SmolLM2-135M-Instruct", "openai/whisper-tiny"
PROMPT = "{text}\n\nSummarize this in one sentence."
SETTINGS = {"num_beams": 4, "max_new_tokens": 60, "min_length": 0, "no_repeat_ngram_size": 3}
OPTIONS = [f"--{name.replace('_', '-')}={value}" for name, value in SETTINGS.items()]


def column(rows, name="source"):
    return [row[name] for row in rows]


def command(name, *options):
    def run(rows):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "in.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
            line = [sys.executable, "-m", "pinocchio_hf", *name, "in.jsonl", *options]
            done = subprocess.run(line, cwd=folder, capture_output=True, text=True)
            if done.returncode > 1:
                raise RuntimeError(done.stderr)

    return run


def generating(model, tokenizer, prompt, gives_source=False, **settings):
    def run(rows):
        for text in column(rows):
            asked = prompt.format(text=text)
            if tokenizer.chat_template:
                turns = [{"role": "user", "content": asked}]
                inputs = tokenizer.apply_chat_template(
                    turns, add_generation_prompt=True, return_tensors="pt"
                )
            else:
                inputs = tokenizer(asked, return_tensors="pt")
            model.generate(**inputs, **settings, **{"source": text} if gives_source else {})

    return run


def summarising(name, kind, abstracts, count):
    model, tokenizer = kind.from_pretrained(name), AutoTokenizer.from_pretrained(name)
    way = partial(generating, tokenizer=tokenizer, prompt=PROMPT, **SETTINGS)
    summarize = pipeline("summarization", model, tokenizer=tokenizer, prompt=PROMPT, **SETTINGS)
    ways = {"plain": way(model), "generate": way(constrain(model, tokenizer), gives_source=True)}
    if model.config.is_encoder_decoder:
        alone = SupportedLogitsProcessor(model, tokenizer, prompt=PROMPT)
        pointers = [PointerLogitsProcessor(model), CoverageLogitsProcessor(model)]
        ways["processor"] = way(model, logits_processor=[alone])
        ways["pointer and coverage"] = way(model, logits_processor=pointers)
    ways["pipeline"] = lambda rows: summarize(column(rows))
    options = ["--column=source", f"--model={name}", f"--prompt={PROMPT}", *OPTIONS]
    ways["command"] = command(["summarize"], *options)
    return ways, abstracts[:1], abstracts[:count]


def summaries(abstracts, articles):
    return summarising(FLAN, AutoModelForSeq2SeqLM, abstracts, 32)


def chat(abstracts, articles):
    return summarising(CHAT, AutoModelForCausalLM, abstracts, 8)


def long_text(abstracts, articles):
    summarize, words = pipeline("summarization", T5), " ".join(column(articles)).split()
    ways = {
        "pipeline": lambda rows: summarize(column(rows)),
        "command": command(["summarize"], "--column=source", f"--model={T5}"),
    }
    return ways, *([{"source": " ".join(words[:count])}] for count in (2_000, 20_000))


def translation(abstracts, articles):
    model, tokenizer = AutoModelForSeq2SeqLM.from_pretrained(T5), AutoTokenizer.from_pretrained(T5)
    prompt, settings = "translate English to German: {text}", {"num_beams": 4, "max_length": 300}
    translate = pipeline("translation_en_to_de", model, tokenizer=tokenizer)
    ways = {
        "plain": generating(model, tokenizer, prompt, **settings),
        "generate": generating(constrain(model, tokenizer), tokenizer, prompt, **settings),
        "pipeline": lambda rows: translate(" ".join(column(rows))),
    }
    text = "\n".join(column(articles[:20]))
    sentences = [{"source": text[start:end]} for start, end in split_sentences(text)]
    return ways, sentences[:1], sentences[:60]


def speech(abstracts, articles):
    audio = WhisperProcessor.from_pretrained(WHISPER)
    model = WhisperForConditionalGeneration.from_pretrained(WHISPER)

    def spoken(text):
        with tempfile.NamedTemporaryFile(suffix=".wav") as file:
            subprocess.run(["espeak-ng", "-s", "140", "-w", file.name, text], check=True)
            rate, samples = wavfile.read(file.name)
        sound = resample_poly(samples / 2**15, 16_000, rate)
        whole = {"truncation": False, "padding": "longest"} if len(sound) > 480_000 else {}
        return audio(
            sound, sampling_rate=16_000, return_tensors="pt", return_attention_mask=True, **whole
        )

    def hearing(model):
        return lambda clip: model.generate(**clip, language="en", return_timestamps=True)

    words = " ".join(column(articles[:20])).split()
    ways = {"plain": hearing(model), "generate": hearing(constrain(model, audio.tokenizer))}
    return ways, *(spoken(" ".join(words[:count])) for count in (20, 600))


def checking(abstracts, articles):
    ways = {
        "Python": lambda rows: check(column(rows), column(rows, "reference")),
        "command": command(["check"], "--summary-column=reference"),
        "command with --html": command(["check"], "--summary-column=reference", "--html=a.html"),
    }
    return ways, abstracts[:1], abstracts[:200]


def description(abstracts, articles):
    ways = {
        "Python": lambda rows: describe("neural network", column(rows)),
        "command": command(["describe", "neural network"], "--column=source"),
    }
    about = [row for row in abstracts if "neural network" in row["source"]]
    return ways, about[:2], abstracts


def evaluation(abstracts, articles):
    ways = {"command": command(["evaluate"], f"--model={FLAN}", f"--prompt={PROMPT}", *OPTIONS)}
    return ways, abstracts[:2], abstracts[:16]


def analysis(abstracts, articles):
    ways = {
        "Python": lambda rows: analyses.abstractiveness(column(rows), column(rows, "reference"))
    }
    for name in ("abstractiveness", "unsupported"):
        ways[f"command, {name}"] = command(["evaluate"], f"--analysis={name}")
    return ways, articles[:20], articles


def training(abstracts, articles):
    options = ["--output=out", "--epochs=1"]
    ways = {"command, head": command(["train", "head"], f"--model={FLAN}", *options)}
    return ways, abstracts[:8], abstracts[:160]


FEATURES = {
    feature.__name__: feature
    for feature in [summaries, chat, long_text, translation, speech, checking, description]
    + [evaluation, analysis, training]
}


def seconds(way, data):
    start = time.perf_counter()
    way(data)
    return time.perf_counter() - start


def read(path):
    return [json.loads(line) for line in Path(path).read_bytes().splitlines()]


if __name__ == "__main__":
    abstracts, articles, *chosen = sys.argv[1:]
    for name in chosen or FEATURES:
        ways, small, large = FEATURES[name](read(abstracts), read(articles))
        for interface, way in ways.items():
            if not interface.startswith("command"):
                way(small)
            times = (f"{seconds(way, data):.2f}" for data in (small, large))
            print(name, interface, *times, sep=" | ", flush=True)
