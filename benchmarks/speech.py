"""whisper-tiny, plain and with `speech`, on clear speech and on made-up silence and noise.

    python benchmarks/speech.py FOLDER

The folder holds WAV files of up to 30 seconds: mono, 16 kHz, 32-bit float.
"""

import sys
from pathlib import Path

import numpy as np
from scipy.io import wavfile
from transformers import WhisperForConditionalGeneration, WhisperProcessor

from pinocchio_hf import constrain

MODEL, RATE = "openai/whisper-tiny", 16_000


def noises():
    random = np.random.default_rng(1)
    for seconds in (2, 9, 30):
        time = np.arange(seconds * RATE) / RATE
        yield np.zeros_like(time)
        yield from (random.normal(0, level, len(time)) for level in (1e-4, 3e-3, 5e-2))
        yield 0.05 * np.sin(2 * np.pi * 50 * time)


def main(folder):
    audio = WhisperProcessor.from_pretrained(MODEL)
    model = WhisperForConditionalGeneration.from_pretrained(MODEL)
    models = model, constrain(model, audio.tokenizer)

    def both(clip):
        inputs = audio(clip, sampling_rate=RATE, return_tensors="pt")
        ids = [each.generate(**inputs, language="en")[0] for each in models]
        return [audio.decode(row, skip_special_tokens=True).strip() for row in ids]

    spoken = [both(wavfile.read(path)[1]) for path in sorted(Path(folder).glob("*.wav"))]
    print(f"speech: {sum(plain == ours for plain, ours in spoken)} of {len(spoken)} unchanged")
    quiet = list(map(both, noises()))
    plain, ours = (sum(map(bool, texts)) for texts in zip(*quiet, strict=True))
    print(f"no speech: text on {plain} of {len(quiet)} plainly, and on {ours} with `speech`")


if __name__ == "__main__":
    main(sys.argv[1])
