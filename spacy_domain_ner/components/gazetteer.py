"""Entities of any label from lists of terms, and places from a table of China's divisions."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..errors import InputError
from ..rules import DATA
from ..rules import chemicals as chemical_names
from ..rules.lexicon import Lexicon
from ..rules.lists import Entry, read_list
from ..rules.places import CREDIT, build_table
from ..rules.terms import add_entries
from .entities import Found, extension_key
from .sources import Source
from .tokenizer import text_of


@Language.factory("gazetteer", assigns=["doc.ents"], default_config={"policy": "longer", "confidence": 0.9})
def make_gazetteer(nlp: Language, name: str, policy: str, confidence: float) -> "Gazetteer":
    if not 0 <= confidence <= 1:
        raise InputError("A gazetteer's confidence must be between 0 and 1.")
    return Gazetteer(policy, confidence)


class Gazetteer(Source):
    """Finds the longest listed term at each place, unless it is inside a longer word. Lists are saved with it."""

    def __init__(self, policy: str, confidence: float) -> None:
        super().__init__(policy)
        self.lexicon = Lexicon({}, [], confidence)

    @property
    def labels(self) -> tuple[str, ...]:
        return self.lexicon.labels

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]] | None = None,
        *,
        nlp: Language | None = None,
        places: bool = False,
        chemicals: bool = False,
        terms: str | None = None,
        label: str | None = None,
        column: str | None = None,
    ) -> None:
        """Add China's places, the package's chemicals, and a list as `add_list` does."""
        if places:
            self._restore(self._state() | {"places": build_table()})
        if chemicals:
            self.add_list(DATA / "chemicals.txt", chemical_names.LABEL)
        if terms:
            self.add_list(terms, label, column)

    def add_list(self, path: str | Path, label: str | None = None, column: str | None = None) -> None:
        """Add a .txt, .csv or .xlsx list. `label` is for rows that name none; `column` heads the names."""
        self._add(read_list(Path(path), label, column))

    def add_terms(self, terms: Iterable[str], label: str) -> None:
        if isinstance(terms, str):
            raise InputError("add_terms takes a list of terms. For a file, use add_list.")
        self._add(Entry(term.strip(), label) for term in terms)

    def _add(self, entries: Iterable[Entry]) -> None:
        self._restore(self._state() | {"terms": add_entries(self.lexicon.terms, entries)})

    def __call__(self, doc: Doc) -> Doc:
        super().__call__(doc)
        if self.policy != "propose":  # on its own, it also gives values to the entities that it knows
            user_data = doc.user_data
            text = text_of(doc)
            for span in doc.ents:
                start, end = span.start_char, span.end_char
                if value := self.lexicon.value(text[start:end], span.label_):
                    user_data[extension_key("value", start, end)] = dict(value)
        return doc

    def _find(self, plain_text: str) -> list[Found]:
        return self.lexicon.find(plain_text)

    def _state(self) -> dict[str, Any]:
        places = self.lexicon.place_table
        return {"credit": CREDIT if places else None, "terms": self.lexicon.terms, "places": places}

    def _restore(self, state: dict[str, Any]) -> None:
        self.lexicon = Lexicon(state["terms"], state["places"], self.lexicon.confidence)
