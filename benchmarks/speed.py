"""Time our pipelines beside spaCy's stock ones, end to end, on the same text in the same run.

usage: python benchmarks/speed.py {fast,bert} DOMAIN TEXT [DOMAIN TEXT ...]

TEXT is any document that `extract` reads. No text is timed twice by one loaded pipeline, so caches earn nothing.
"""

import gc
import re
import sys
import time
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median

from peers import stock_cnn, stock_transformer
from spacy.language import Language

import spacy_domain_ner
from spacy_domain_ner.documents import read_passages

BERT_PIPELINES = {"hazop": "zh_hazop_ner_trf", "hotrolling": "zh_hotrolling_ner", "accident": "zh_accident_ner"}
REPORT_SENTENCES = 50
CELL_CHARACTERS = 20


def workloads(sentences: Sequence[str]) -> dict[str, list[str]]:
    clauses = (clause for sentence in sentences for clause in re.split("[，。；,;]", sentence))
    cells = [clause for clause in clauses if 1 < len(clause) <= CELL_CHARACTERS]
    reports = ["\n".join(sentences[i : i + REPORT_SENTENCES]) for i in range(0, len(sentences), REPORT_SENTENCES)]
    return {"cells": cells, "sentences": list(sentences), "reports": reports, "one cell a call": cells[:1000]}


def characters_a_second(
    load: Callable[[], Language], warm_up: Sequence[str], texts: Sequence[str], singly: bool
) -> float:
    nlp = load()
    deque(nlp.pipe(warm_up), maxlen=0)
    gc.collect()
    start = time.perf_counter()
    deque(map(nlp, texts) if singly else nlp.pipe(texts), maxlen=0)
    return sum(map(len, texts)) / (time.perf_counter() - start)


def compare(kind: str, domain: str, path: str) -> None:
    sentences = [passage.text for passage in read_passages(path)]
    if kind == "fast":
        loaders, runs, limit = (lambda: spacy_domain_ner.load(domain), lambda: stock_cnn(domain)), 3, 1500
    else:
        ours = spacy_domain_ner.load(Path("training", "pipelines", BERT_PIPELINES[domain]))
        peer = stock_transformer(domain)
        loaders, runs, limit = (lambda: ours, lambda: peer), 1, 250
    sentences = sentences[:: max(len(sentences) // limit, 1)][:limit]
    warm_up, timed = sentences[::5], [sentence for i, sentence in enumerate(sentences) if i % 5]
    for name, texts in workloads(timed).items():
        singly = name == "one cell a call"
        texts = texts[:40] if singly and kind == "bert" else texts
        timings = [[characters_a_second(load, warm_up, texts, singly) for load in loaders] for _ in range(runs)]
        our_speed, peer_speed = map(median, zip(*timings, strict=True))
        size = sum(map(len, texts))
        print(f"| {domain} | {name} | {size:,} | {our_speed:,.0f} | {peer_speed:,.0f} | {our_speed / peer_speed:.1f} |")


if __name__ == "__main__":
    if len(sys.argv) < 4:
        raise SystemExit(__doc__)
    print("| Domain | Texts | Characters | Ours | Stock | Ratio |\n|---|---|---|---|---|---|")
    for arguments in zip(sys.argv[2::2], sys.argv[3::2], strict=True):
        compare(sys.argv[1], *arguments)
