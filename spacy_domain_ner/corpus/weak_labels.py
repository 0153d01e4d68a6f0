"""A term list as partial labels: a match is an entity, and nothing is known of the rest of the text."""

from collections.abc import Sequence

from spacy.language import Language

from .records import Record

_OUTSIDE_LIMITS = (0.2, 0.999)


def label_with(nlp: Language, texts: Sequence[str]) -> list[Record]:
    return [Record.from_doc(doc) for doc in nlp.pipe(texts)]


def entity_characters(records: Sequence[Record]) -> int:
    return sum(end - start for record in records for start, end, _ in record.entities)


def outside_share(matched: Sequence[Record], unmatched_entity_characters: float) -> float:
    """The share of the unmatched characters that are in no entity."""
    unmatched = sum(len(record.text) for record in matched) - entity_characters(matched)
    lowest, highest = _OUTSIDE_LIMITS
    return min(max(1 - unmatched_entity_characters / max(unmatched, 1), lowest), highest)
