"""Dates and times, from templates over words and parts of speech."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example

from ..rules import DATA
from ..rules.templates import Templates
from ..textfiles import read_lines
from .entities import Found
from .sources import Source


@Language.factory("date_rules", assigns=["doc.ents"], default_config={"policy": "model_first"})
def make_date_rules(nlp: Language, name: str, policy: str) -> "DateRules":
    return DateRules(policy)


class DateRules(Source):
    """Starts with the package's templates and stop words. Those that are added are saved with them."""

    def __init__(self, policy: str) -> None:
        super().__init__(policy)
        self._files: list[tuple[str, list[str]]] = []
        self._stop_words: list[str] = []
        self._templates: Templates | None = None

    @property
    def templates(self) -> Templates:
        if self._templates is None:
            files = [("date_templates.txt", _read_data("date_templates.txt"))]
            self._restore({"templates": files, "stop_words": _read_data("stop_words.txt")})
        assert self._templates is not None
        return self._templates

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(sorted(self.templates.labels))

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]] | None = None,
        *,
        nlp: Language | None = None,
        templates: str | None = None,
        stop_words: list[str] | None = None,
    ) -> None:
        """Add a file of templates, and more stop words."""
        if templates:
            self.add_templates(templates)
        state = self._state()
        self._restore(state | {"stop_words": [*state["stop_words"], *(stop_words or ())]})

    def add_templates(self, path: str | Path) -> None:
        state = self._state()
        self._restore(state | {"templates": [*state["templates"], (Path(path).name, read_lines(Path(path)))]})

    def _find(self, plain_text: str) -> list[Found]:
        return self.templates.find(plain_text)

    def _state(self) -> dict[str, Any]:
        _ = self.templates  # reads the defaults, if nothing is loaded
        return {"templates": self._files, "stop_words": self._stop_words}

    def _restore(self, state: dict[str, Any]) -> None:
        templates = Templates(state["templates"], state["stop_words"])
        self._files, self._stop_words, self._templates = state["templates"], state["stop_words"], templates


def _read_data(name: str) -> list[str]:
    return [line for line in read_lines(DATA / name) if line and not line.startswith("#")]
