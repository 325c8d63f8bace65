"""One article, summarised plainly and then with only what it supports."""

from pathlib import Path

from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from pinocchio_hf import constrain

PROMPT = "Summarize this article in one sentence.\n\n{text}"


def main(name="google/flan-t5-base"):
    article = Path(__file__).with_name("article.txt").read_text(encoding="utf-8")
    model = AutoModelForSeq2SeqLM.from_pretrained(name)
    tokenizer = AutoTokenizer.from_pretrained(name)
    inputs = tokenizer(PROMPT.format(text=article), return_tensors="pt")
    settings = {"num_beams": 4, "max_new_tokens": 80, "no_repeat_ngram_size": 3}

    plain = model.generate(**inputs, **settings)
    print("plain:", tokenizer.decode(plain[0], skip_special_tokens=True))

    careful = constrain(model, tokenizer, prompt=PROMPT)
    output = careful.generate(**inputs, **settings, source=article, return_dict_in_generate=True)
    for sentence in output.reports[0].sentences:
        print(f"{sentence.origin}: {sentence.text}")
        for start, end in sentence.evidence:
            print("  evidence:", article[start:end])


if __name__ == "__main__":
    main()
