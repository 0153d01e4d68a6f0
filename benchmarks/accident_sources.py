"""Compare rules alone, the model alone, the paper's split and the default on a labelled JSON Lines file.

usage: python benchmarks/accident_sources.py LABELLED.jsonl [--model TRAINED]
"""

import argparse
import json
import time
from collections import Counter
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.util import get_sourced_components

from spacy_domain_ner.textfiles import read_lines

CONFIGS = Path(__file__).parents[1] / "configs"
LABELS = ["DATE", "TIME", "LOC", "CHEM", "ORG", "PER", "EVENT", "CAUSE", "LOSS", "all"]


def assemble(name: str, overrides: dict[str, Any]) -> Language:
    config = spacy.util.load_config(CONFIGS / f"{name}.cfg", overrides=overrides)
    nlp = spacy.util.load_model_from_config(config, auto_fill=True)
    with nlp.select_pipes(disable=list(get_sourced_components(config))):
        nlp.initialize()
    return nlp


def measure(nlp: Language, rows: list[dict[str, Any]]) -> list[str]:
    """F1 for each label, and characters a second on text that the pipeline has not seen before."""
    texts = [row["text"] for row in rows]
    warm_up = len(texts) // 4  # not timed: dictionaries and patterns load on first use
    docs = list(nlp.pipe(texts[:warm_up]))
    start = time.perf_counter()
    docs += nlp.pipe(texts[warm_up:])
    speed = sum(map(len, texts[warm_up:])) / (time.perf_counter() - start)
    right: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for row, doc in zip(rows, docs, strict=True):
        gold = {(span["start"], span["end"], span["label"]) for span in row["spans"]}
        found = {(span.start_char, span.end_char, span.label_) for span in doc.ents}
        right.update(label for entity in gold & found for label in (entity[2], "all"))
        total.update(label for entity in (*gold, *found) for label in (entity[2], "all"))
    return [*(f"{200 * right[label] / max(total[label], 1):.1f}" for label in LABELS), f"{speed:,.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help='lines of {"text": …, "spans": [{"start", "end", "label"}]}')
    parser.add_argument("--model", help="a trained pipeline; without it, only the rules are measured")
    arguments = parser.parse_args()
    rows = [json.loads(line) for line in read_lines(arguments.file) if line.strip()]
    systems = {"Rules alone": lambda: assemble("accident_rules", {})}
    if model := arguments.model:
        systems["Model alone"] = lambda: spacy.load(model, enable=["ner"])
        systems["The paper's split"] = lambda: assemble("accident_paper", {"paths.model": model})
        systems["Default"] = lambda: assemble("accident", {"paths.model": model})
    print("| F1 |", " | ".join(LABELS), "| Characters a second |\n" + "|---" * (len(LABELS) + 2) + "|")
    for name, build in systems.items():
        print(f"| {name} |", " | ".join(measure(build(), rows)), "|")


if __name__ == "__main__":
    main()
