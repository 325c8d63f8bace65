"""The manual's Python page and the example run as they are written."""

import re
import runpy
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_the_python_page():
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    names = {"__name__": __name__}
    exec("\n".join(blocks), names)
    assert names["report"].supported


def test_the_example(capsys):
    example = runpy.run_path(ROOT / "examples/before_and_after.py")
    example["main"]("google/flan-t5-small")
    assert "evidence: " in capsys.readouterr().out
