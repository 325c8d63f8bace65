"""CPU seconds of `check()` on each format at two sizes. A ratio of 8 is linear.

    python benchmarks/reading.py [--scale 0.1] [FORMAT ...]

The checker loads no model, so the time is that of reading, indexing and the word rules.
"""

import argparse
import gc
import json
import time
from datetime import date, timedelta
from itertools import count

from pinocchio_hf import Verdict, check

SIZES = 250_000, 2_000_000
SUMMARY = "The crew mended pump 7 on 3 March 1900 [1]. Ms Quill paid £41 for the valve."


class Agreeable:
    def judge(self, claims, document):
        return [Verdict(0.9) for _ in claims]


def sentence(n):
    return f"The night crew mended pump {n} after Ms Quill found that its valve had rusted."


def day(n):
    return date(1900, 1, 1) + timedelta(days=n)


def clock(n):
    return f"{n // 3600:02}:{n // 60 % 60:02}:{n % 60:02}"


def record(n):
    return json.dumps({"id": n, "state": "open", "by": {"name": "Zoë"}, "note": sentence(n)})


#: What opens the text, and its nth part.
FORMATS = {
    "paragraphs": ("", lambda n: f"{sentence(n)} It works.\n\n"),
    "one paragraph": ("", lambda n: f"{sentence(n)} "),
    "one wrapped paragraph": ("", lambda n: sentence(n).replace(" after ", "\nafter ") + "\n"),
    "one marked-up paragraph": ("", lambda n: f'**Pump {n}** is [old](u), "so `we` say. *No ['),
    "no punctuation": ("", lambda n: sentence(n)[:-1].lower() + " "),
    "Markdown": ("", lambda n: f"## Pump {n}\n\n{sentence(n)}\n\n- **Old** valve\n- New seal\n\n"),
    "Markdown table": ("| Pump | Note |\n|-|-|\n", lambda n: f"| {n} | {sentence(n)} |\n"),
    "nested Markdown": ("", lambda n: f"{'> - ' * (n % 30)}{sentence(n)}\n"),
    "HTML": ("<html>", lambda n: f"<h2>Pump {n}</h2><p>{sentence(n)} <b>&pound;{n}</b>.</p>"),
    "nested HTML": ("", lambda n: f"<div><ul><li><table><tr><td><blockquote>{sentence(n)}"),
    "JSON": ("[", lambda n: f"{record(n)},\n"),
    "CSV": ("id,day,note\n", lambda n: f'{n},{day(n)},"{sentence(n)}"\n'),
    "mail thread": ("", lambda n: f"{sentence(n)}\n\nFrom: Jo\nSent: {day(n)}\nTo: Al\n\n"),
    "dialogue": ("", lambda n: f"{('Priya', 'Olaf')[n % 2]}: Did you hear? {sentence(n)}\n"),
    "subtitles": ("WEBVTT\n\n", lambda n: f"{clock(n)}.000 --> {clock(n)}.900\n{sentence(n)}\n\n"),
    "log of dates": ("", lambda n: f"{day(n)} {clock(n % 86400)} WARN pump {n} is dry\n"),
    "passages": ("", lambda n: f"{sentence(n)}\n\n"),
}


def source_of(name, size):
    opening, part = FORMATS[name]
    parts, length = [], len(opening) + len("{}]")
    for text in map(part, count()):
        if (length := length + len(text)) > size:
            break
        parts.append(text)
    if name == "passages":
        return [text.strip() for text in parts]
    return opening + "".join(parts) + "{}]" * (name == "JSON")


def seconds(source):
    gc.collect()
    start = time.process_time()
    check(source, SUMMARY, checker=Agreeable())
    return time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("formats", nargs="*", default=list(FORMATS))
    parser.add_argument("--scale", type=float, default=1, help="a share of the sizes, for a trial")
    args = parser.parse_args()
    sizes = [int(size * args.scale) for size in SIZES]
    seconds("Ms Quill paid Zoë for die kaputte Pumpe.")  # Loads the word tables.
    print(f"| Format | {sizes[0]:,} characters | {sizes[1]:,} | Ratio |\n|---|--:|--:|--:|")
    for name in args.formats:
        small, large = (seconds(source_of(name, size)) for size in sizes)
        print(f"| {name} | {small:.2f} | {large:.2f} | {large / small:.1f} |", flush=True)


if __name__ == "__main__":
    main()
