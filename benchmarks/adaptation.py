"""Measure `spacy-domain-ner train` and `suggest`, over three seeds.

usage: python benchmarks/adaptation.py {small,bert,terms} TRAIN TEST
       python benchmarks/adaptation.py suggest TRAIN TEST PLOT.png
       python benchmarks/adaptation.py base DOMAIN LABELLED [RAW [TEACHER]]
       python benchmarks/adaptation.py labels DOMAIN OLD_TEST NEW_TRAIN NEW_TEST

The environment variables SEEDS ("0 1 2") and GPU (-1) choose the seeds and the device.
"""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from random import Random
from statistics import mean
from tempfile import TemporaryDirectory

import matplotlib.pyplot as plt
import spacy
from spacy.language import Language

import spacy_domain_ner
from spacy_domain_ner.corpus.formats import read_labelled, write_labelled
from spacy_domain_ner.corpus.records import Record
from spacy_domain_ner.evaluation import evaluate
from spacy_domain_ner.suggestion import choose_passages

SEEDS = [int(seed) for seed in os.environ.get("SEEDS", "0 1 2").split()]
GPU = os.environ.get("GPU", "-1")
ROUNDS = (50, 150, 250)  # passages labelled after each round; the first is drawn at random
RANDOM_SIZES = (250, 400)

scratch = TemporaryDirectory()
folder = Path(scratch.name)


def train(seed: int, records: Sequence[Record], test: Sequence[Record], *options: object) -> tuple[Language, float]:
    """The pipeline that the command leaves, and the seconds that it took."""
    write_labelled(test, folder / "test.jsonl")
    arguments = ["train", "-o", folder / "model", "--test", folder / "test.jsonl", "--seed", seed, *options]
    arguments += ["--gpu-id", GPU]
    if records:
        write_labelled(records, folder / "train.jsonl")
        arguments.append(folder / "train.jsonl")
    start = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "spacy_domain_ner", *map(str, arguments)], check=True, stdout=subprocess.DEVNULL
    )
    seconds = time.perf_counter() - start
    return spacy.load(folder / "model"), seconds


def f1(nlp: Language, test: Sequence[Record]) -> float:
    score = evaluate(nlp, test).overall.f1
    return 100 * score.value if score else 0.0


def report(name: str, figures: Sequence[float]) -> None:
    print(f"| {name} | {mean(figures):,.1f} | {', '.join(f'{figure:,.1f}' for figure in figures)} |", flush=True)


def from_labels(records: list[Record], test: list[Record], model: str) -> None:
    runs = [train(seed, records, test, "--model", model) for seed in SEEDS]
    report(f"{model}, F1", [f1(nlp, test) for nlp, _ in runs])
    report(f"{model}, seconds", [seconds for _, seconds in runs])


def from_terms(records: list[Record], test: list[Record]) -> None:
    names = sorted(dict(mention for record in records for mention in record.mentions()).items())
    (folder / "raw.txt").write_text("\n".join(record.text for record in records), encoding="utf-8")
    matched, trained = [], []
    for seed in SEEDS:
        half = Random(seed).sample(names, len(names) // 2)
        (folder / "terms.txt").write_text("\n".join(map("\t".join, half)), encoding="utf-8")
        matcher = spacy.blank("zh")
        matcher.add_pipe("entity_ruler").add_patterns([{"pattern": name, "label": label} for name, label in half])
        matched.append(f1(matcher, test))
        trained.append(f1(train(seed, [], test, "--raw", folder / "raw.txt", "--terms", folder / "terms.txt")[0], test))
    report("Plain matching, F1", matched)
    report("--terms, F1", trained)


def from_suggestions(records: list[Record], test: list[Record], plot: str) -> None:
    results: dict[tuple[str, int], list[tuple[float, int]]] = {}

    def note(way: str, chosen: list[Record], seed: int) -> Language:
        nlp, _ = train(seed, chosen, test)
        results.setdefault((way, len(chosen)), []).append((f1(nlp, test), sum(len(record.text) for record in chosen)))
        return nlp

    for seed in SEEDS:
        shuffled = Random(seed).sample(records, len(records))
        for size in RANDOM_SIZES:
            note("random", shuffled[:size], seed)
        chosen = shuffled[: ROUNDS[0]]
        nlp = note("suggested", chosen, seed)
        for size in ROUNDS[1:]:
            pool = [record for record in shuffled if record not in chosen]
            texts, labelled = ([record.text for record in part] for part in (pool, chosen))
            chosen = chosen + [pool[i] for i in choose_passages(nlp, texts, size - len(chosen), labelled)]
            nlp = note("suggested", chosen, seed)
    figure, panel = plt.subplots(figsize=(6, 4), layout="constrained")
    for (way, size), runs in results.items():
        report(f"{size} {way}, F1", [score for score, _ in runs])
        report(f"{size} {way}, characters", [characters for _, characters in runs])
    for way in ("random", "suggested"):
        points = [(size, mean(score for score, _ in runs)) for (name, size), runs in results.items() if name == way]
        panel.plot(*zip(*points, strict=True), marker="o", label=way)
    panel.set(xlabel="Passages labelled", ylabel="Test F1")
    panel.legend()
    figure.savefig(plot, dpi=90)


def from_base(domain: str, records: list[Record], raw_and_teacher: Sequence[str]) -> None:
    rows: dict[str, list[float]] = {}
    for seed in SEEDS:
        shuffled = Random(seed).sample(records, len(records))
        own, test = shuffled[::2], shuffled[1::2]
        before = f1(spacy_domain_ner.load(domain), test)
        rows.setdefault("Shipped, F1", []).append(before)
        ways: dict[str, list[str]] = {"--base": []}
        if raw_and_teacher:
            ways["--base --raw"] = [
                f"--{name}={path}" for name, path in zip(("raw", "teacher"), raw_and_teacher, strict=False)
            ]
        for way, options in ways.items():
            nlp, seconds = train(seed, own, test, "--base", domain, *options)
            after = f1(nlp, test)
            figures = {"F1": after, "% of errors removed": 100 * (after - before) / (100 - before), "seconds": seconds}
            for name, figure in figures.items():
                rows.setdefault(f"{way}, {name}", []).append(figure)
    for name, row in rows.items():
        report(name, row)


def with_new_labels(domain: str, old_test: list[Record], records: list[Record], new_test: list[Record]) -> None:
    runs = [train(seed, Random(seed).sample(records, 150), new_test, "--base", domain)[0] for seed in SEEDS]
    report("Old labels, F1", [f1(nlp, old_test) for nlp in runs])
    report("New labels, F1", [f1(nlp, new_test) for nlp in runs])


if __name__ == "__main__":
    print("| Measure | Mean | Each seed |\n|---|---|---|")
    match sys.argv[1:]:
        case [("small" | "bert") as size, *paths]:
            from_labels(*(read_labelled(Path(path)) for path in paths), "bert-bilstm" if size == "bert" else size)
        case ["terms", *paths]:
            from_terms(*(read_labelled(Path(path)) for path in paths))
        case ["suggest", *paths, plot_path]:
            from_suggestions(*(read_labelled(Path(path)) for path in paths), plot_path)
        case ["base", base, path, *rest]:
            from_base(base, read_labelled(Path(path)), rest)
        case ["labels", base, *paths]:
            with_new_labels(base, *(read_labelled(Path(path)) for path in paths))
        case _:
            raise SystemExit(__doc__)
