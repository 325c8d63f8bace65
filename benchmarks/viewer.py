"""The size of the report's page for a 10,000-word source, and how soon Chromium has it ready.

    python benchmarks/viewer.py

The reports are made up, with every field filled, since only their size matters here.
"""

import random
import shutil
import tempfile
import time
from itertools import accumulate
from pathlib import Path
from statistics import median

from pinocchio_hf.report import Backtrack, Refusal, Report, Sentence, Token
from pinocchio_hf.viewer import html_page

WORDS = "the council said that repairs to an iron footbridge could take until next spring".split()
SENTENCE = 20


def made_up_report(source_words: int, summary_words: int) -> Report:
    """The summary is the source's opening, and each token attends to eight words anywhere."""
    rng = random.Random(0)
    words = [rng.choice(WORDS) + "." * (n % SENTENCE == SENTENCE - 1) for n in range(source_words)]
    starts = [0, *accumulate(len(word) + 1 for word in words)]
    source = " ".join(words)

    def span(first: int, count: int = 1) -> tuple[int, int]:
        return starts[first], starts[first + count] - 1

    tokens = []
    for n, word in enumerate(words[:summary_words]):
        attention = [(*span(rng.randrange(source_words)), 0.4 / rank**2) for rank in range(1, 9)]
        refused = [Refusal(" Friday", "unsupported date")] * (n % 50 == 7)
        figures = rng.random(), rng.random()
        tokens.append(
            Token(n, f" {word}", "word rules", 1.5, span(n), refused, attention, *figures)
        )
    spans = [span(first, SENTENCE) for first in range(0, summary_words, SENTENCE)]
    return Report(
        source[: spans[-1][1]],
        source,
        "grounded",
        supported=True,
        score=0.99,
        sentences=[Sentence(source[a:b], "copied", 0.99, [(a, b)], True) for a, b in spans],
        tokens=tokens,
        taken_back=[Backtrack(start, "It fell down.", "not entailed") for start, _ in spans[::5]],
    )


def seconds_to_open(browser, path: Path) -> float:
    """From asking for the file until the script has run and a frame has been drawn."""
    page = browser.new_page()
    start = time.perf_counter()
    page.goto(path.as_uri())
    page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
    seconds = time.perf_counter() - start
    assert page.locator(".pin-details").count() == 1
    page.close()
    return seconds


if __name__ == "__main__":
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        path = Path(folder, "report.html")
        print("| Words of output | Size | Seconds to write | Seconds to open (median of 5) |")
        print("|---" * 4 + "|")
        for summary_words in (200, 10_000):
            report = made_up_report(10_000, summary_words)
            start = time.perf_counter()
            size = path.write_bytes(html_page(report).encode())
            written = time.perf_counter() - start
            opened = median(seconds_to_open(browser, path) for _ in range(5))
            print(f"| {summary_words:,} | {size / 1e6:.2f} MB | {written:.2f} | {opened:.2f} |")
