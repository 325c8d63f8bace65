"""Lists names and numbers that a summary has and its source lacks, with no code of the rules.

    python benchmarks/strays.py OUTPUTS.jsonl

Each row has `source` and `summary`. The test is literal, so a reader must judge what it lists:
"Scottish" for "Scotland" shows up as well as an invention.
"""

import json
import re
import sys
import unicodedata

SMALL = "zero one two three four five six seven eight nine ten eleven twelve".split()


def terms(text):
    text = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    text = re.sub(r"(?<=\d),(?=\d{3})", "", text)
    return list(re.finditer(r"[A-Za-z]+|\d+(?:\.\d+)?", text))


def plain(term):
    word = term[0].lower()
    return str(SMALL.index(word)) if word in SMALL else word


def strays(source, summary):
    known = {plain(term) for term in terms(source)}
    for term in terms(summary):
        # Without a dictionary, a sentence's first word shows as a name only if another follows.
        opens = re.search(r"""(^|[.!?:]["']? |")$""", term.string[: term.start()])
        runs_on = re.match(r" [A-Z]", term.string[term.end() :]) and len(term[0]) > 3
        is_name = term[0][0].isupper() and (runs_on or not opens)
        is_number = plain(term)[0].isdigit() and term[0].lower() != "one"
        if (is_name or is_number) and plain(term) not in known:
            yield term[0]


if __name__ == "__main__":
    with open(sys.argv[1], encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    found = [(row, list(strays(row["source"], row["summary"]))) for row in rows]
    for row, words in found:
        if words:
            print(words, row["summary"])
    print(f"{sum(bool(words) for _, words in found)} of {len(rows)} summaries have strays")
