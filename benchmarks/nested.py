"""Score nested entities on assets/<domain>/nested.tsv, given the right outer entities.

usage: python benchmarks/nested.py
"""

from pathlib import Path

import spacy_domain_ner
from spacy_domain_ner.corpus.markup import parse_markup
from spacy_domain_ner.textfiles import read_lines

print("| Domain | Outer names | Inner entities | Precision | Recall | F1 |\n|---|---|---|---|---|---|")
for sample in sorted(Path(__file__).parents[1].glob("assets/*/nested.tsv")):
    nlp = spacy_domain_ner.load(sample.parent.name)
    rows = [line.split("\t") for line in read_lines(sample) if line]
    right = found = wanted = 0
    for label, markup in rows:
        record = parse_markup(markup)
        doc = nlp.make_doc(record.text)
        doc.set_ents([doc.char_span(0, len(record.text), label)])
        inner = {(s.start_char, s.end_char, s.label_) for s in nlp.get_pipe("nested_entities")(doc).spans["nested"]}
        right += len(inner & set(record.entities))
        found += len(inner)
        wanted += len(record.entities)
    shares = (right / found, right / wanted, 2 * right / (found + wanted))
    print(f"| {sample.parent.name} | {len(rows)} | {wanted} |", *(f"{100 * share:.1f} |" for share in shares))
