"""Precision and recall of each kind of edge on the model-labelled samples, given the samples' own entities.

python benchmarks/graph_edges.py [--errors]
"""

import re
import sys
from collections import Counter
from pathlib import Path

from spacy_domain_ner.corpus.markup import parse_markup
from spacy_domain_ner.documents import Mention, Passage, Result
from spacy_domain_ner.documents.tables import Table, table_passages
from spacy_domain_ner.graph import build_graph
from spacy_domain_ner.graph.building import ACCIDENT_EDGES
from spacy_domain_ner.graph.hazop import EDGES
from spacy_domain_ner.graph.rolling import DEFECT_EDGES, QUANTITY_EDGES
from spacy_domain_ner.reports.names import spelling_key
from spacy_domain_ner.textfiles import read_lines, read_text

SAMPLES = Path(__file__).parents[1] / "assets" / "graph"

Edges = set[tuple[str, ...]]  # kind, the sample's item, head, tail


def as_result(passage: Passage) -> Result:
    text, entities = parse_markup(passage.text)
    return Result(passage._replace(text=text), [Mention(*e, text[e.start : e.end]) for e in entities], [])


def sentence_edges(path: Path) -> tuple[Edges, Edges]:
    labelled: Edges = set()
    found: Edges = set()
    for line in filter(None, read_lines(path)):
        markup, _, labels = line.partition("\t")
        result = as_result(Passage(markup, "", ""))
        for label in labels.split():
            *heads, tail = (result.spans[int(number)] for number in label.split(">"))
            if heads:
                kind = QUANTITY_EDGES.get(heads[0].label) or DEFECT_EDGES[tail.label]
                labelled.add((kind, markup, spelling_key(heads[0].text), spelling_key(tail.text)))
            else:
                labelled.add((ACCIDENT_EDGES[tail.label], markup, "", spelling_key(tail.text)))
        graph = build_graph([result])
        names = {n: "" if data["kind"] == "ACCIDENT" else spelling_key(data["name"]) for n, data in graph.nodes.items()}
        found |= {(kind, markup, names[head], names[tail]) for head, tail, kind in graph.edges(data="kind")}
    return labelled, found


def worksheet_edges(path: Path) -> tuple[Edges, Edges]:
    labelled: Edges = set()
    found: Edges = set()
    for number, sheet in enumerate(read_text(path).strip().split("\n\n"), 1):
        lines, name = sheet.splitlines(), f"worksheet {number}"
        rows = [re.split(r"\|(?![A-Z]+⟧)", line) for line in lines if not line.startswith("=")]
        results = [as_result(passage) for passage in table_passages(Table("", rows, {}), name)]
        roles = {result.passage.location: result.passage.cell.role for result in results if result.passage.cell}
        for label in (label for line in lines if line.startswith("=") for label in line.split()[1:]):
            head, mark, tail = re.split("([>:])", label)
            kind = "INVOLVES" if mark == ":" else EDGES.get(roles.get(tail, ""), "(cell not recognised)")
            labelled.add((kind, name, head, spelling_key(tail)))
        graph = build_graph(results)
        for head, tail, edge in graph.edges(data=True):
            if edge["kind"] == "INVOLVES":
                ends = edge["location"], graph.nodes[tail].get("tag") or graph.nodes[tail]["name"]
            else:
                ends = graph.nodes[head]["location"], graph.nodes[tail]["location"]
            found.add((edge["kind"], name, ends[0], spelling_key(ends[1])))
    return labelled, found


def main() -> None:
    print("| Domain | Edge | Labelled | Found | Precision | Recall |\n|---|---|--:|--:|--:|--:|")
    errors = []
    for domain, (labelled, found) in {
        "HAZOP": worksheet_edges(SAMPLES / "hazop.txt"),
        "Rolling": sentence_edges(SAMPLES / "hotrolling.tsv"),
        "Accidents": sentence_edges(SAMPLES / "accident.tsv"),
    }.items():
        wanted, made, right = (Counter(edge[0] for edge in edges) for edges in (labelled, found, labelled & found))
        for kind in sorted(wanted | made):
            scores = (f"{right[kind] / total[kind]:.0%}" if total[kind] else "-" for total in (made, wanted))
            print(f"| {domain} | `{kind}` | {wanted[kind]} | {made[kind]} | {' | '.join(scores)} |")
        errors += [("wrong" if edge in found else "missed", *edge) for edge in sorted(labelled ^ found)]
    if "--errors" in sys.argv:
        print(*map("\t".join, errors), sep="\n")


if __name__ == "__main__":
    main()
