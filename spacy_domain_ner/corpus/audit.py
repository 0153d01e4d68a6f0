"""Checks on a corpus: its make-up, duplicates, overlap between splits, and names labelled in different ways."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from ahocorasick_rs import AhoCorasick, MatchKind

from .domain import wording
from .records import Record

_SHARED_RUN = 15  # characters in a row that make two sentences overlap
_UNLABELLED = "(none)"


def audit(splits: Mapping[str, Sequence[Record]]) -> dict[str, Any]:
    records = [record for split in splits.values() for record in split]
    texts_by_wording = defaultdict(list)
    for record in records:
        texts_by_wording[wording(record.text)].append(record.text)
    trained_on = {run for record in splits["train"] for run in _runs(record.text)}
    return {
        "sentences": {name: len(split) for name, split in splits.items()},
        "characters": sum(len(record.text) for record in records),
        "share_over_60_characters": round(sum(len(record.text) > 60 for record in records) / len(records), 3),
        "share_without_entities": round(sum(not record.entities for record in records) / len(records), 3),
        "entities": dict(Counter(entity.label for record in records for entity in record.entities).most_common()),
        "duplicates": [texts for texts in texts_by_wording.values() if len(texts) > 1],
        "overlap_with_train": {
            name: [record.text for record in split if not trained_on.isdisjoint(_runs(record.text))]
            for name, split in splits.items()
            if name != "train"
        },
        "labelled_in_different_ways": _conflicts(records),
    }


def _runs(text: str) -> set[str]:
    letters = wording(text)
    return {letters[i : i + _SHARED_RUN] for i in range(len(letters) - _SHARED_RUN + 1)}


def _conflicts(records: Sequence[Record]) -> dict[str, dict[str, int]]:
    """Names with two labels, or labelled here and left out there, with the most divided first."""
    uses: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for record in records:
        for name, label in record.mentions():
            uses[name][label] += 1
    names = AhoCorasick([name for name in uses if len(name) > 1], MatchKind.LeftmostLongest)
    for piece, piece_label in (piece for record in records for piece in record.pieces()):
        for name in () if piece_label else names.find_matches_as_strings(piece):
            uses[name][_UNLABELLED] += 1
    divided = sorted((name for name in uses if len(uses[name]) > 1), key=lambda name: -uses[name].most_common(2)[1][1])
    return {name: dict(uses[name].most_common()) for name in divided}
