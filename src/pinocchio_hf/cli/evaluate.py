"""`pinocchio-hf evaluate`"""

import json
from argparse import Namespace
from dataclasses import asdict
from typing import Any

from ..metrics import Estimate, Output, compare
from ..metrics.bootstrap import RESAMPLES
from ..metrics.layout import aligned
from ..metrics.measures import rouge_scorer
from ..policy import Policy
from .columns import first_present, texts
from .files import is_document
from .job import Job, Work, exit_status
from .loading import policy_from
from .options.evaluate import BASELINES, refuse_unused
from .reading import Row, read_rows
from .systems import Systems
from .terminal import say
from .values import to_json

_STORED = "column:"


def run(args: Namespace) -> int:
    refuse_unused(args)
    if args.analysis:
        from . import analyses

        return analyses.run(args)
    names, policies = chosen_systems(args)
    rows = read_rows(args, [args.column], passages=True)[: args.limit]
    stored = {name: texts(rows, name[len(_STORED) :]) for name in names if _is_stored(name)}
    references = _references(rows, args.reference_column)

    def load() -> Work:
        if len(stored) == len(names):
            return lambda batch: [{"outputs": {}} for _ in batch]
        return Systems(args, policies)

    depends_on = [policy.to_dict() for policy in policies.values()]
    job = Job(args, rows, load, ["outputs"], lambda _: "compared", depends_on=depends_on)
    results = job.run()
    # A row that failed for one system is left out for all, so that they stay paired.
    kept = [n for n, result in enumerate(results) if "error" not in result]
    if not kept:
        raise ValueError("no row is left to compare")
    systems: dict[str, list[Any]] = {
        name: [
            stored[name][n] if name in stored else Output(**results[n]["outputs"][name])
            for n in kept
        ]
        for name in names
    }
    sources = [rows[n].texts[0] for n in kept]
    scores = compare(systems, sources, [references[n] for n in kept], args.seed)
    signature = _signature(job.settings() | {"rows": len(kept), "resamples": RESAMPLES})
    if args.json:
        data = {name: {k: asdict(e) for k, e in found.items()} for name, found in scores.items()}
        say(to_json({"systems": data, "rows": len(kept), "signature": signature}))
    else:
        say(f"{_table(scores)}\n\nsignature: {signature}")
    return exit_status(results)


def chosen_systems(args: Namespace) -> tuple[list[str], dict[str, Policy]]:
    return _system_names(args), {name: _policy(args, name) for name in args.policy}


def _policy(args: Namespace, name: str) -> Policy:
    """`--checker` replaces a checker, and adds none: that would make `words` into `grounded`."""
    policy = policy_from(args, name)
    return policy if Policy.named(name).checker else Policy.named(policy, checker=None)


def _is_stored(name: str) -> bool:
    return name.startswith(_STORED)


def _system_names(args: Namespace) -> list[str]:
    names = [*args.against, *args.policy]
    for name in args.against:
        if name not in BASELINES and not _is_stored(name):
            raise ValueError(
                f"unknown baseline {name!r}: use {', '.join(BASELINES)} or column:NAME"
            )
    if not names or len(set(names)) < len(names):
        raise ValueError("name at least one system with --against or --policy, and each only once")
    if args.output and is_document(args.output):
        raise ValueError("--output takes every system's summaries: give it a .jsonl name")
    return names


def _references(rows: list[Row], column: str | None) -> list[str | None]:
    if column is None and not first_present(rows, "reference"):
        return [None] * len(rows)
    rouge_scorer()  # If it is not installed, say so before the long part.
    return texts(rows, column or "reference")


def _table(scores: dict[str, dict[str, Estimate]]) -> str:
    measures = dict.fromkeys(measure for found in scores.values() for measure in found)
    lines = [["measure", "system", "rows", "score [95% interval]", f"minus {next(iter(scores))}"]]
    for measure in measures:
        present = [(name, found[measure]) for name, found in scores.items() if measure in found]
        for n, (name, e) in enumerate(present):
            score = "{:.3f} [{:.3f}, {:.3f}]".format(e.value, *e.interval)
            change = ""
            if e.difference is not None and e.difference_interval:
                change = "{:+.3f} [{:+.3f}, {:+.3f}]".format(e.difference, *e.difference_interval)
            lines.append(["" if n else measure, name, str(e.rows), score, change])
    return aligned(lines)


def _signature(settings: dict[str, Any]) -> str:
    return "|".join(
        f"{name}:{json.dumps(value, ensure_ascii=False, separators=(',', ':'))}"
        for name, value in settings.items()
        if name != "command"
    )
