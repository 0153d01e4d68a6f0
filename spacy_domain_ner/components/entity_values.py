"""Normalised values of dates, times, places, chemicals and losses, in `span._.value`."""

from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..rules.date_values import Day, date_value, time_value
from ..rules.loss_values import loss_value
from .entities import extension_key
from .gazetteer import Gazetteer
from .tokenizer import text_of

_RANGE_MARKS = frozenset("至到-~—–－～")
_NO_DAY = Day()


@Language.factory("entity_values", requires=["doc.ents"], assigns=["span._.value"])
def make_entity_values(nlp: Language, name: str) -> "EntityValues":
    return EntityValues(nlp)


class EntityValues:
    """Gives values to entities from any source. Names are looked up in the pipeline's gazetteers, last first."""

    def __init__(self, nlp: Language) -> None:
        self._nlp = nlp

    def __call__(self, doc: Doc) -> Doc:
        user_data = doc.user_data
        text = text_of(doc)
        day, time, time_end = _NO_DAY, None, 0
        lexicons = [pipe.lexicon for _, pipe in self._nlp.components if isinstance(pipe, Gazetteer)][::-1]
        value: Any
        for span in doc.ents:
            start, end, label = span.start_char, span.end_char, span.label_
            name = text[start:end]
            if label == "DATE":
                value, day = date_value(name, day)
            elif label == "TIME":
                in_range = start - time_end <= 3 and text[time_end:start].strip() in _RANGE_MARKS
                value = time_value(name, time if in_range else None)
                time, time_end = name, end
            elif label == "LOSS":
                value = loss_value(name)
            else:
                value = None
                for lexicon in lexicons:
                    if label in lexicon.labels and (value := lexicon.value(name, label)):
                        break
            if value:  # a copy, because the caches keep theirs
                user_data.setdefault(extension_key("value", start, end), value if type(value) is str else dict(value))
        return doc
