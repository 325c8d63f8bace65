"""The command line's grammar. It imports nothing heavy, so that `--help` answers at once."""

import json
from argparse import ArgumentParser, ArgumentTypeError
from typing import Any, NoReturn

from .terminal import ERROR, printable

FORMATS = {
    **dict.fromkeys([".txt", ".md", ".markdown"], "text"),
    ".csv": "csv",
    ".tsv": "tsv",
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], "jsonl"),
    ".parquet": "parquet",
}
GENERATION = {
    "num_beams": int,
    "max_new_tokens": int,
    "min_new_tokens": int,
    "max_length": int,
    "min_length": int,
    "no_repeat_ngram_size": int,
    "length_penalty": float,
}
BASELINES = ("plain", "penalty", "copy")
_POLICIES = "grounded (default), words, paper-xsum, paper-scd, off, or a saved policy's JSON file"


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(ERROR, printable(f"{self.prog}: error: {message} (see --help)\n"))


def build_parser() -> ArgumentParser:
    """Each command is run by the module of its name."""
    parser = _Parser(prog="pinocchio-hf", description="Summaries that their source supports.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, purpose, add_options in [
        ("summarize", "summarise texts, writing only what they support", _summarize),
        ("check", "say whether summaries are supported: exit 0 if all are, else 1", _check),
        ("evaluate", "compare policies with plain decoding and other baselines", _evaluate),
    ]:
        add_options(commands.add_parser(name, help=purpose, description=purpose))
    return parser


def _summarize(parser: ArgumentParser) -> None:
    files = "text, Markdown, CSV, TSV, JSON Lines or Parquet; a folder; or - for standard input"
    parser.add_argument("files", nargs="*", default=["-"], metavar="FILE", help=files)
    parser.add_argument("--report", action="store_true", help="add each sentence's evidence")
    _files(parser, "text")
    _support(parser).add_argument("--policy", help=_POLICIES)
    _model(parser)


def _check(parser: ArgumentParser) -> None:
    files = "two text files, SOURCE SUMMARY (- for standard input); or tables with a pair a row"
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help=files)
    add("--summary", metavar="TEXT", help="the summary itself, in place of a second file")
    add("--report", action="store_true", help="add the whole report to JSON and tables")
    _files(parser, "source").add_argument(
        "--summary-column", default="summary", metavar="NAME", help="default: summary"
    )
    _support(parser).add_argument(
        "--threshold", type=_share, metavar="0..1", help="the least score that is supported"
    )


def _evaluate(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="JSON Lines or another table, a source a row")
    add(
        "--against",
        nargs="*",
        default=list(BASELINES),
        metavar="SYSTEM",
        help="baselines: plain, penalty, copy (default: all three), or column:NAME for stored "
        "summaries. Every system is paired with the first",
    )
    add("--penalty", type=float, default=2.0, help="the encoder_repetition_penalty of `penalty`")
    add("--limit", type=_positive, metavar="N", help="use only the first N rows")
    _files(parser, "source").add_argument(
        "--reference-column", metavar="NAME", help="for ROUGE (default: reference, if present)"
    )
    _support(parser).add_argument(
        "--policy", nargs="*", default=["grounded"], help=f"any of: {_POLICIES}"
    )
    _model(parser)


def _files(parser: ArgumentParser, column: str) -> Any:
    group = parser.add_argument_group("input and output")
    add = group.add_argument
    add("--column", default=column, metavar="NAME", help=f"a table's sources (default: {column})")
    add("--format", choices=sorted(set(FORMATS.values())), help="default: from the file's name")
    add("--encoding", type=_encoding, default="utf-8", help="default: utf-8")
    add("--json", action="store_true", help="print JSON, a result a line")
    add("-o", "--output", metavar="FILE", help="write rows here, in the format of its name")
    add("--overwrite", action="store_true", help="replace the output, and do not resume")
    return group


def _support(parser: ArgumentParser) -> Any:
    group = parser.add_argument_group("support")
    add = group.add_argument
    add("--checker", metavar="MODEL", help="the entailment model's name or folder")
    add("--allow", action="append", metavar="TEXT", help="a term that needs no source (repeatable)")
    hardware = parser.add_argument_group("hardware").add_argument
    hardware("--device", type=_device, help="cpu, cuda, cuda:1, mps, ...")
    hardware("--batch-size", type=_positive, default=1, metavar="N", help="default: 1")
    return group


def _model(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("model").add_argument
    add("--model", help="a name or folder (default: facebook/bart-large-cnn)")
    add("--prompt", type=_prompt, help=r"a template with {text}; \n is a line break")
    add("--strictness", type=_share, metavar="0..1", help="higher gives more support and copying")
    add("--max-sentences", type=_positive, metavar="N", help="the most in a summary")
    add("--truncation", action="store_true", help="read only the start of a long text")
    add("--precision", choices=["bfloat16", "int8"], help="faster, coarser linear layers")
    add("--dtype", choices=["float32", "bfloat16", "float16"], help="the type of the weights")
    add = parser.add_argument_group("generation", "Defaults are the checkpoint's.").add_argument
    for name, kind in GENERATION.items():
        add(f"--{name.replace('_', '-')}", type=kind, metavar="N")
    add(
        "--generate",
        type=_setting,
        action="append",
        metavar="NAME=JSON",
        help="any other generation setting, such as do_sample=true (repeatable)",
    )
    add("--seed", type=int, default=0, metavar="N", help="for all that is random (default: 0)")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _share(text: str) -> float:
    try:
        if 0 <= float(text) <= 1:
            return float(text)
    except ValueError:
        pass
    raise ArgumentTypeError(f"{text!r} is not a number from 0 to 1")


def _device(text: str) -> str:
    return f"cuda:{text}" if text.isdecimal() else text


def _encoding(name: str) -> str:
    try:
        "a".encode(name)
    except LookupError:
        raise ArgumentTypeError(f"{name!r} is not a text encoding") from None
    return name


def _prompt(text: str) -> str:
    return text.replace(r"\n", "\n")


def _setting(text: str) -> tuple[str, Any]:
    name, _, value = text.partition("=")
    try:
        return name.replace("-", "_"), json.loads(value)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not NAME=JSON, such as do_sample=true") from None
