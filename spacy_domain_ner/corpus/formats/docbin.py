"""spaCy's .spacy files, made with any tokenizer."""

from collections.abc import Iterable, Iterator
from typing import Any

from spacy.tokens import DocBin
from spacy.vocab import Vocab

from ...errors import InputError
from .entries import Entry, RawEntry, RawSpan
from .problems import Notes

ZLIB_HEADER = b"\x78\x9c"


def read_docs(data: bytes, notes: Notes) -> Iterator[RawEntry]:
    try:
        docs = list(DocBin().from_bytes(data).get_docs(Vocab()))
    except (ValueError, KeyError, TypeError) as error:
        raise InputError("it is damaged, or is not a .spacy file. Write it again.") from error
    for number, doc in enumerate(docs, 1):
        place = f"record {number}"
        partly_labelled = not doc.has_annotation("ENT_IOB", require_complete=True)
        notes.add("docs with unlabelled tokens, which are read as no entity", place, partly_labelled)
        notes.add("spans left out because they are in doc.spans", place, sum(map(len, doc.spans.values())))
        spans = [RawSpan(span.start_char, span.end_char, span.label_) for span in doc.ents]
        yield RawEntry(doc.text, spans, {k: v for k, v in doc.user_data.items() if isinstance(k, str)}, place)


def write_docs(entries: Iterable[Entry]) -> bytes:
    vocab, docs = Vocab(), DocBin(attrs=["ENT_IOB", "ENT_TYPE"], store_user_data=True)
    for record, fields, _ in entries:
        doc = record.to_doc(vocab)
        user_data: dict[Any, Any] = doc.user_data
        user_data.update(fields)
        docs.add(doc)
    return docs.to_bytes()
