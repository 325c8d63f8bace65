"""The options of `pinocchio-hf describe`."""

from argparse import ArgumentParser

from .groups import FORMATS, GENERATION, POLICIES, add_header_line
from .showing import add_showing
from .values import device, encoding, positive, prompt, setting, share


def add_options(parser: ArgumentParser) -> None:
    files = "text, Markdown, PDF, or a table with a paper a row; a folder; or - for standard input"
    parser.add_argument("concept", metavar="CONCEPT", help="its name, in quotes if it has spaces")
    parser.add_argument("files", nargs="+", metavar="FILE", help=files)
    parser.add_argument(
        "--alias", action="append", metavar="NAME", help="another name (repeatable)"
    )
    add = parser.add_argument_group("input and output").add_argument
    add("--column", default="text", metavar="NAME", help="a table's papers (default: text)")
    add(
        "--format", choices=sorted({*FORMATS.values(), "pdf"}), help="default: from the file's name"
    )
    add("--encoding", type=encoding, default="utf-8", help="default: utf-8")
    add_header_line(add)
    add("--json", action="store_true", help="print the report as JSON")
    add_showing(parser)
    add = parser.add_argument_group("passages").add_argument
    add("--ranker", metavar="MODEL", help="a name, a folder or none (default: an MS MARCO MiniLM)")
    add("--passages", type=positive, metavar="N", help="the most that the model reads (default: 5)")
    add = parser.add_argument_group("support").add_argument
    add("--policy", help=POLICIES)
    add("--checker", metavar="MODEL", help="another checker's name or folder")
    add("--allow", action="append", metavar="TEXT", help="a term that needs no source (repeatable)")
    add("--strictness", type=share, metavar="0..1", help="higher gives more support and copying")
    add("--max-sentences", type=positive, metavar="N", help="default: 3")
    add("--no-fallback", action="store_true", help="give the model's draft and nothing else")
    add = parser.add_argument_group("model").add_argument
    add("--model", help="a name or folder (default: google/flan-t5-base)")
    add("--prompt", type=prompt, help=r"a template with {text} and {concept}; \n is a line break")
    add("--device", type=device, help="cpu, cuda, cuda:1, mps, ...")
    add("--precision", choices=["bfloat16", "int8"], help="faster, coarser linear layers")
    for name, kind in GENERATION.items():
        add(f"--{name.replace('_', '-')}", type=kind, metavar="N")
    purpose = "any other generation setting (repeatable)"
    add("--generate", type=setting, action="append", metavar="NAME=JSON", help=purpose)
    add("--seed", type=int, default=0, metavar="N", help="for all that is random (default: 0)")
