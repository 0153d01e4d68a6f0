"""Keep a base's labels while it learns from data that leaves some of them out."""

from collections.abc import Collection, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

from spacy.language import Language

from .. import DOMAINS
from ..corpus.domain import Domain, split_records
from ..corpus.records import Entity, Record
from .distillation import mix

_FEWEST_SENTENCES = 300


def with_rehearsal(base: Language, records: Sequence[Record], term_labels: Collection[str] = ()) -> Sequence[Record]:
    """The records with the base's entities of the labels that they lack, mixed with sentences of its domain.

    Marking the records is not enough: they may hold none of those entities, as a staff list holds no pumps.
    """
    recognizer: Any = base.get_pipe("ner")
    known, mentions = set(recognizer.labels), {mention for record in records for mention in record.mentions()}
    lacking = known - {label for _, label in mentions} - set(term_labels)
    if not lacking:
        return records
    new_names = {name for name, label in mentions if label not in known}
    rehearsed: list[Record] = []
    for name in DOMAINS:
        domain = Domain(Path(str(files("spacy_domain_ner.assets") / name)))
        if known >= domain.labels.keys():
            sentences = split_records(domain.records())["train"][: max(_FEWEST_SENTENCES, len(records) // 2)]
            # The corpus would teach that a new label's names are no entities.
            sentences = [record for record in sentences if not any(new in record.text for new in new_names)]
            rehearsed += _mark(recognizer, sentences, known - domain.labels.keys())
    return mix(_mark(recognizer, records, lacking), rehearsed, gold_share=0.5)


def _mark(recognizer: Any, records: Sequence[Record], labels: Collection[str]) -> list[Record]:
    """Add the recogniser's entities of these labels, where a record has none."""
    marked = []
    for (text, own), found in zip(records, recognizer.find([record.text for record in records]), strict=True):
        added = [
            Entity(start, end, label)
            for start, end, label, _ in found
            if label in labels and not any(start < entity.end and entity.start < end for entity in own)
        ]
        marked.append(Record(text, tuple(sorted([*own, *added]))))
    return marked
