"""A labelled text in character offsets, and its conversion to and from spaCy's docs."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from ..components.tokenizer import CharTokenizer, text_of


class Entity(NamedTuple):
    start: int
    end: int
    label: str


class Record(NamedTuple):
    text: str
    entities: tuple[Entity, ...] = ()  # in order, none overlapping

    def mentions(self) -> list[tuple[str, str]]:
        return [(self.text[start:end], label) for start, end, label in self.entities]

    def pieces(self) -> list[tuple[str, str | None]]:
        """The text as (piece, label), with None for the pieces between entities."""
        pieces: list[tuple[str, str | None]] = []
        position = 0
        for start, end, label in self.entities:
            pieces += [(self.text[position:start], None), (self.text[start:end], label)]
            position = end
        return [*pieces, (self.text[position:], None)]

    @classmethod
    def from_pieces(cls, pieces: Iterable[tuple[str, str | None]]) -> Record:
        text, entities = "", []
        for piece, label in pieces:
            if label:
                entities.append(Entity(len(text), len(text) + len(piece), label))
            text += piece
        return cls(text, tuple(entities))

    @classmethod
    def from_doc(cls, doc: Doc) -> Record:
        return cls(text_of(doc), tuple(Entity(span.start_char, span.end_char, span.label_) for span in doc.ents))

    def to_doc(self, vocab: Vocab, partial: bool = False) -> Doc:
        """With `partial`, the text between entities is unknown, and not "no entity"."""
        doc = CharTokenizer(vocab)(self.text)
        doc.set_ents([Span(doc, *entity) for entity in self.entities], default="missing" if partial else "outside")
        return doc


def write_docbin(records: Iterable[Record], path: Path, partly_labelled: Iterable[Record] = ()) -> None:
    vocab = Vocab()
    docs = chain((r.to_doc(vocab) for r in records), (r.to_doc(vocab, partial=True) for r in partly_labelled))
    path.parent.mkdir(parents=True, exist_ok=True)
    DocBin(attrs=["ENT_IOB", "ENT_TYPE"], docs=docs).to_disk(path)


def read_docbin(path: Path) -> list[Record]:
    return [Record.from_doc(doc) for doc in DocBin().from_disk(path).get_docs(Vocab())]
