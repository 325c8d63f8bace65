"""Options that several commands share."""

from argparse import ArgumentParser
from typing import Any

from .values import device, encoding, positive, prompt, setting, share

FORMATS = {
    **dict.fromkeys([".txt", ".md", ".markdown"], "text"),
    **dict.fromkeys([".html", ".htm", ".srt", ".vtt"], "text"),
    ".eml": "email",
    ".csv": "csv",
    ".tsv": "tsv",
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], "jsonl"),
    ".parquet": "parquet",
}
# What a folder gives where rows are wanted. With --format, a table may have a plain text's name.
TABLE_SUFFIXES = [".txt", ".md", ".markdown"]
TABLE_SUFFIXES += [suffix for suffix, form in FORMATS.items() if form not in ("text", "email")]
GENERATION = {
    "num_beams": int,
    "max_new_tokens": int,
    "min_new_tokens": int,
    "max_length": int,
    "min_length": int,
    "no_repeat_ngram_size": int,
    "length_penalty": float,
}
POLICIES = "grounded (default), words, paper-xsum, paper-scd, off, or a saved policy's JSON file"


def add_files(parser: ArgumentParser, column: str) -> Any:
    group = parser.add_argument_group("input and output")
    add = group.add_argument
    add("--column", default=column, metavar="NAME", help=f"a table's sources (default: {column})")
    add("--format", choices=sorted(set(FORMATS.values())), help="default: from the file's name")
    add("--encoding", type=encoding, default="utf-8", help="default: utf-8")
    add_header_line(add)
    add("--json", action="store_true", help="print JSON, a result a line")
    add("-o", "--output", metavar="FILE", help="write rows here, in the format of its name")
    add("--overwrite", action="store_true", help="replace the output, and do not resume")
    return group


def add_header_line(add: Any) -> None:
    purpose = "the line of a CSV file's header (default: found by the columns' names)"
    add("--header-line", type=positive, metavar="N", help=purpose)


def add_support(parser: ArgumentParser) -> Any:
    group = parser.add_argument_group("support")
    add = group.add_argument
    add("--checker", metavar="MODEL", help="another checker's name or folder")
    add("--allow", action="append", metavar="TEXT", help="a term that needs no source (repeatable)")
    hardware = parser.add_argument_group("hardware").add_argument
    hardware("--device", type=device, help="cpu, cuda, cuda:1, mps, ...")
    hardware(
        "--batch-size", type=positive, metavar="N", help="default: 1 row, or several parts of one"
    )
    return group


def add_model(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("model").add_argument
    add("--model", help="a name or folder (default: facebook/bart-large-cnn)")
    add("--adapter", help="a PEFT adapter's name or folder, to load onto the model")
    add("--prompt", type=prompt, help=r"a template with {text}; \n is a line break")
    add("--strictness", type=share, metavar="0..1", help="higher gives more support and copying")
    add("--max-sentences", type=positive, metavar="N", help="the most in a summary")
    add("--truncation", action="store_true", help="read only the start of a long text")
    add("--precision", choices=["bfloat16", "int8"], help="faster, coarser linear layers")
    add("--dtype", choices=["float32", "bfloat16", "float16"], help="the type of the weights")
    add = parser.add_argument_group("generation", "Defaults are the checkpoint's.").add_argument
    for name, kind in GENERATION.items():
        add(f"--{name.replace('_', '-')}", type=kind, metavar="N")
    add(
        "--generate",
        type=setting,
        action="append",
        metavar="NAME=JSON",
        help="any other generation setting, such as do_sample=true (repeatable)",
    )
    add("--seed", type=int, default=0, metavar="N", help="for all that is random (default: 0)")
