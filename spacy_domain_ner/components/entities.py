"""Read and write a doc's entities in character offsets, whatever tokenizer made it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from spacy.tokens import Doc, Span

from .tokenizer import text_of

Found = tuple[int, int, str, float]  # start, end, label, confidence

for _name in ("confidence", "value"):
    if not Span.has_extension(_name):
        Span.set_extension(_name, default=None)


def extension_key(name: str, start: int, end: int) -> Any:
    """Where `doc.user_data` keeps `span._.<name>`. Writing there is many times faster than through `span._`."""
    return ("._.", name, start, end)


def add_entities(doc: Doc, found: Sequence[Found]) -> None:
    """Add entities to `doc.ents`. Those already there stay, and win where the two overlap."""
    if earlier := doc.ents:
        taken = {offset for span in earlier for offset in range(span.start_char, span.end_char)}
        found = [entity for entity in found if taken.isdisjoint(range(entity[0], entity[1]))]
        spans = [*make_spans(doc, found), *doc.ents]  # read again: tokens may have been split
    else:
        spans = make_spans(doc, found)
    doc.set_ents(spans)


def make_spans(doc: Doc, found: Sequence[Found]) -> list[Span]:
    """Spans with their confidences, splitting any token that an edge falls inside."""
    user_data = doc.user_data
    for start, end, _, confidence in found:
        user_data[extension_key("confidence", start, end)] = confidence
    if len(doc) == len(text_of(doc)):
        return [Span(doc, start, end, label) for start, end, label, _ in found]
    _split_tokens(doc, (edge for entity in found for edge in entity[:2]))
    spans = (doc.char_span(start, end, label, alignment_mode="expand") for start, end, label, _ in found)
    return [span for span in spans if span is not None]


def _split_tokens(doc: Doc, edges: Iterable[int]) -> None:
    token_starts = [token.idx for token in doc]
    cuts = defaultdict(set)
    for edge in edges:
        token = doc[bisect_right(token_starts, edge) - 1]
        if 0 < edge - token.idx < len(token):
            cuts[token.i].add(edge - token.idx)
    if not cuts:
        return
    # A span group holds token indices, which splitting would shift.
    groups = {key: [(s.start_char, s.end_char, s.label_) for s in group] for key, group in doc.spans.items()}
    with doc.retokenize() as retokenizer:
        for i, offsets in cuts.items():
            token, bounds = doc[i], sorted(offsets)
            pieces = [token.text[start:end] for start, end in zip([0, *bounds], [*bounds, None], strict=True)]
            head = (token, 0) if token.head == token else token.head
            retokenizer.split(token, pieces, heads=[head] + [(token, 0)] * len(bounds))
    for key, group in groups.items():
        doc.spans[key] = [doc.char_span(*span) for span in group]  # type: ignore[misc]
