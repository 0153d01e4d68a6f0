"""Score every pipeline on labelled text, check its confidences, and plot them.

usage: python benchmarks/accuracy.py FOLDER PLOT.png     (FOLDER holds hazop.jsonl, hotrolling.jsonl and accident.jsonl)
"""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import spacy
from peers import stock_cnn
from spacy.language import Language

from spacy_domain_ner import DOMAINS
from spacy_domain_ner.corpus.formats import read_labelled
from spacy_domain_ner.corpus.records import Record

PIPELINES = Path("training", "pipelines")
SURE = 0.9
BIN_EDGES = [0.5, 0.7, 0.9, 0.98]


def judge(nlp: Language, records: list[Record]) -> tuple[np.ndarray, np.ndarray]:
    """For each entity found: whether it is exactly right, and its confidence."""
    pairs = zip(records, nlp.pipe(record.text for record in records), strict=True)
    found = [
        ((s.start_char, s.end_char, s.label_) in r.entities, s._.confidence or 0) for r, d in pairs for s in d.ents
    ]
    right, confidences = zip(*found, strict=True)
    return np.array(right), np.array(confidences)


def scores(right: np.ndarray, records: list[Record]) -> str:
    wanted = sum(len(record.entities) for record in records)
    return (
        f"{100 * right.mean():.1f} | {100 * right.sum() / wanted:.1f} | {200 * right.sum() / (len(right) + wanted):.1f}"
    )


def main(folder: Path, plot: Path) -> None:
    figure, panels = plt.subplots(1, len(DOMAINS), figsize=(12, 4), sharey=True, layout="constrained")
    print(f"| Pipeline | Precision | Recall | F1 | Share at {SURE} or more | Right among those |\n{'|---' * 6}|")
    for domain, panel in zip(DOMAINS, panels, strict=True):
        records = read_labelled(folder / f"{domain}.jsonl")
        for path in sorted(PIPELINES.glob(f"zh_{domain}_ner*")):
            nlp = spacy.load(path)
            right, confidences = judge(nlp, records)
            sure = confidences >= SURE
            print(f"| {path.name} | {scores(right, records)} | {sure.mean():.0%} | {right[sure].mean():.1%} |")
            bins = [np.digitize(confidences, BIN_EDGES) == i for i in range(len(BIN_EDGES) + 1)]
            points = [(confidences[members].mean(), right[members].mean()) for members in bins if members.any()]
            panel.plot(*zip(*points, strict=True), marker="o", label=path.name)
            for layer in nlp.get_pipe("ner").model.layers:
                if layer.name == "Bert":
                    layer.precision = "fp32"
                    print(f"| {path.name}, in fp32 | {scores(judge(nlp, records)[0], records)} | | |")
        print(f"| Stock CNN, {domain} | {scores(judge(stock_cnn(domain), records)[0], records)} | | |")
        panel.plot([0, 1], [0, 1], color="grey", linestyle=":", label="honest")
        panel.set(title=domain, xlabel="Mean confidence")
        panel.legend()
    panels[0].set_ylabel("Share exactly right")
    figure.savefig(plot, dpi=90)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        raise SystemExit(__doc__)
    main(*map(Path, sys.argv[1:]))
