"""Whisper, which has no source text."""

import io
import shutil
import subprocess
import wave
from itertools import pairwise

import numpy as np
import pytest
import torch
import transformers as hf
from scipy.signal import resample_poly
from tiny import tiny_model, tiny_tokenizer

from pinocchio_hf import SupportedLogitsProcessor, constrain

NAME, RATE = "openai/whisper-tiny", 16_000
SILENCE = np.zeros(3 * RATE, np.float32)
HISS = np.random.default_rng(0).normal(0, 0.001, 6 * RATE).astype(np.float32)


@pytest.fixture(scope="module")
def audio():
    return hf.WhisperProcessor.from_pretrained(NAME)


@pytest.fixture(scope="module")
def whisper():
    return hf.WhisperForConditionalGeneration.from_pretrained(NAME)


def transcribe(model, audio, clips, **settings):
    long = {"truncation": False, "padding": "longest"} if len(clips[0]) > 30 * RATE else {}
    inputs = audio(
        clips, sampling_rate=RATE, return_tensors="pt", return_attention_mask=True, **long
    )
    ids = model.generate(**inputs, language="en", **settings)
    return [text.strip() for text in audio.batch_decode(ids, skip_special_tokens=True)]


def spoken(text):
    if not shutil.which("espeak-ng"):
        pytest.skip("espeak-ng is not installed")
    sound = subprocess.run(
        ["espeak-ng", "-s140", "--stdout", text], capture_output=True, check=True
    )
    with wave.open(io.BytesIO(sound.stdout)) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), np.int16) / 2**15
        return resample_poly(samples, RATE, file.getframerate()).astype(np.float32)


def scripted_whisper(audio, *scripts):
    """Each token is followed by its successor in the first script, failing that the second."""
    config = hf.WhisperConfig.from_pretrained(NAME, d_model=12, encoder_layers=1, decoder_layers=1)
    model = hf.WhisperForConditionalGeneration(config).eval()
    model.generation_config = hf.GenerationConfig.from_pretrained(NAME)
    successors = [
        dict(pairwise(audio.tokenizer(script, add_special_tokens=False).input_ids))
        for script in scripts
    ]

    def follow(module, args, kwargs, output):
        output.logits.zero_()
        for (row, place), token in np.ndenumerate(kwargs["decoder_input_ids"].numpy()):
            output.logits[row, place, config.eos_token_id] = 20.0
            for rank, following in reversed(list(enumerate(successors))):
                if token in following:
                    output.logits[row, place, following[token]] = 40.0 - 8 * rank

    model.register_forward_hook(follow, with_kwargs=True)
    return model


def test_nothing_is_said_over_silence_or_hiss(whisper, audio):
    assert all(transcribe(whisper, audio, [SILENCE, HISS])), "plain Whisper invents here"
    careful = constrain(whisper, audio.tokenizer)
    assert transcribe(careful, audio, [SILENCE, HISS]) == ["", ""]
    assert [report.reason for report in careful.processor.reports] == ["no_speech"] * 2
    processor = SupportedLogitsProcessor(whisper, audio.tokenizer)
    assert transcribe(whisper, audio, [HISS], logits_processor=[processor]) == [""]


def test_clear_speech_is_unchanged_and_a_long_pause_adds_nothing(whisper, audio):
    clip, careful = (
        spoken("Please call me back in the morning."),
        constrain(whisper, audio.tokenizer),
    )
    [plain] = transcribe(whisper, audio, [clip])
    assert "morning" in plain
    assert transcribe(careful, audio, [clip]) == [plain]
    paused = np.concatenate([clip, *[SILENCE] * 14])
    [text] = transcribe(careful, audio, [paused], return_timestamps=True)
    assert text.endswith("morning.")
    assert [(r.text, bool(r.dropped)) for r in careful.processor.reports] == [(text, True)]


LOOP = "<|notimestamps|> We left and then and"
REST = " then it rained all day so they stayed in a small house by the sea with two old dogs."


@pytest.mark.parametrize(("scripts", "rest"), [([LOOP], ""), ([LOOP, REST], REST[5:])])
def test_a_loop_is_left_after_its_first_turn(audio, scripts, rest):
    careful = constrain(scripted_whisper(audio, *scripts), audio.tokenizer)
    assert transcribe(careful, audio, [HISS]) == [f"We left and then{rest}"]
    assert [step.reason for step in careful.processor.reports[0].taken_back] == ["a loop"]


def test_text_that_the_sound_has_no_time_for_is_taken_back(audio):
    model = scripted_whisper(audio, "<|notimestamps|> Stop! Thanks for watching my channel.")
    assert transcribe(constrain(model, audio.tokenizer), audio, [HISS[: RATE // 2]]) == ["Stop!"]


def test_a_report_is_of_whispers_last_try_at_a_window(audio):
    careful = constrain(scripted_whisper(audio, "<|notimestamps|> Stop now."), audio.tokenizer)
    clips = [SILENCE, HISS, HISS[:-RATE], HISS[RATE:]]
    assert transcribe(careful, audio, clips) == ["", *["Stop now."] * 3]
    torch.manual_seed(0)
    # Any speech is over this threshold, and silence is not, so only some rows are tried again.
    retry = {"temperature": (0.0, 100.0), "compression_ratio_threshold": 0.3}
    texts = transcribe(careful, audio, clips, **retry, max_new_tokens=8)
    assert len({"Stop now.", *texts}) == 5
    assert [" ".join(s.text for s in r.sentences) for r in careful.processor.reports] == texts


def test_policies_are_refused_where_they_mean_nothing(whisper, audio):
    with pytest.raises(ValueError, match="use speech"):
        constrain(whisper, audio.tokenizer, "words")
    with pytest.raises(ValueError, match="is for Whisper"):
        constrain(tiny_model(), tiny_tokenizer(), "speech")
