"""`pinocchio-hf train ranker` and `pinocchio-hf train describer`"""

from argparse import Namespace
from typing import Any

from ..concepts import Record, describer_examples, ranker_examples
from ..concepts import training as recipes
from ..concepts.dataset import Examples
from ..concepts.loading import load
from .describe import ranker_from
from .loading import given
from .papers import paper_text
from .reading import read_rows
from .tables import field_of
from .terminal import tell
from .train import training_from


def train_ranker(args: Namespace) -> None:
    training, records = training_from(args), _read_records(args)
    examples = ranker_examples(records, seed=args.seed, **given(args, "min_recall"))
    recipes.train_ranker(_counted(examples, len(records)), training, **given(args, "model"))


def train_describer(args: Namespace) -> None:
    training, records = training_from(args), _read_records(args)
    model = args.model or recipes.DESCRIBER_BASE
    options = given(args, "min_recall", "min_characters", "min_overlap") | ranker_from(args)
    examples = describer_examples(records, load("tokenizer", model), **options)
    recipes.train_describer(_counted(examples, len(records)), training, model)


def _read_records(args: Namespace) -> list[Record]:
    """Bad rows are left out, and counted."""
    records, problems = [], []
    for row in read_rows(args, ["concept", "description"]):
        try:
            if row.error:
                raise ValueError(row.error)
            papers = [paper_text(paper) for paper in _listed(row.fields, "papers")]
            if not papers:
                raise ValueError("'papers' is missing or empty")
            records.append(
                Record(row.texts[0], row.texts[1], papers, _listed(row.fields, "aliases"))
            )
        except ValueError as error:
            problems.append(f"{row.where}: {error}")
    if not records:
        raise ValueError(problems[0])
    if problems:
        tell(f"left out {len(problems):,} bad row(s), first {problems[0]}")
    return records


def _listed(fields: dict[str, Any], name: str) -> list[Any]:
    value = field_of(fields, name) or []
    return value if isinstance(value, list) else [value]


def _counted(examples: Examples[Any], records: int) -> list[Any]:
    for reason, count in examples.left_out.items():
        tell(f"left out {count:,} of {records:,} records for {reason}")
    return examples.rows
