"""Start-up time and memory of the fast pipelines. Run it in a base install: with PyTorch present, spaCy imports that.

usage: python benchmarks/footprint.py start-up
       python benchmarks/footprint.py memory DOMAIN [MEGABYTES]
"""

import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import median

import spacy_domain_ner
from spacy_domain_ner.corpus.domain import Domain

ASSETS = Path(__file__).parents[1] / "assets"
RUNS = 5


def start_up() -> None:
    programs = {"Peer": "import spacy; spacy.blank('zh')"}
    for domain in spacy_domain_ner.DOMAINS:
        example = Domain(ASSETS / domain).example
        programs[domain] = f"import spacy_domain_ner; assert spacy_domain_ner.load({domain!r})({example!r}).ents"
    seconds: dict[str, list[float]] = {name: [] for name in programs}
    for _ in range(RUNS):
        for name, program in programs.items():
            start = time.perf_counter()
            subprocess.run([sys.executable, "-c", program], check=True)
            seconds[name].append(time.perf_counter() - start)
    for name, timings in seconds.items():
        print(f"| {name} | {median(timings):.2f} s | {median(timings) / median(seconds['Peer']):.2f} |")


def memory(domain: str, megabytes: int = 100) -> None:
    """Stream texts that are all different, and print the peak resident memory after each quarter."""
    sentences, rng = [record.text for record in Domain(ASSETS / domain).records()], Random(0)
    nlp = spacy_domain_ner.load(domain)

    def texts(size: float) -> Iterator[str]:
        while size > 0:
            first, second = rng.choices(sentences, k=2)
            text = first[: rng.randint(0, len(first))] + second[rng.randint(0, len(second)) :] + rng.choice(sentences)
            size -= len(text.encode())
            yield text

    peaks = []
    for _ in range(4):
        for _ in nlp.pipe(texts(megabytes * 1e6 / 4)):
            pass
        peaks.append(f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f}")  # Linux counts in KiB
    print(f"| {domain} | {' | '.join(peaks)} |")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["start-up"]:
            start_up()
        case ["memory", name, *size]:
            memory(name, *map(int, size))
        case _:
            raise SystemExit(__doc__)
