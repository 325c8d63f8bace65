"""t5-small into German, plain and with `translation`, on 50 sentences with two or more numbers.

    python benchmarks/translations.py ARTICLES.jsonl

A row has "source". Every difference is printed, to be read.
"""

import json
import re
import sys
from pathlib import Path

from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from pinocchio_hf import pipeline
from pinocchio_hf.text.sentences import split_sentences

MODEL, COUNT = "google-t5/t5-small", 50


def main(path):
    articles = [json.loads(line)["source"] for line in Path(path).read_bytes().splitlines()][::-1]
    sentences = [text[a:b] for text in articles for a, b in split_sentences(text)]
    chosen = [s for s in sentences if len(s) < 200 and len(re.findall(r"\d[\d,.]*", s)) > 1][:COUNT]
    model, tokenizer = (
        AutoModelForSeq2SeqLM.from_pretrained(MODEL),
        AutoTokenizer.from_pretrained(MODEL),
    )
    translate, same = pipeline("translation_en_to_de", model), 0
    for sentence in chosen:
        inputs = tokenizer(f"translate English to German: {sentence}", return_tensors="pt")
        ids = model.generate(**inputs, num_beams=4, early_stopping=True, max_length=300)
        plain = tokenizer.decode(ids[0], skip_special_tokens=True).strip()
        report = translate(sentence, return_report=True)[0]["report"]
        same += report.text == plain
        if report.text != plain:
            print(sentence, plain, report.text, [s.reason for s in report.taken_back], sep="\n  ")
    print(f"{same} of {len(chosen)} unchanged")


if __name__ == "__main__":
    main(sys.argv[1])
