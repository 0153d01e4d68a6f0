"""Tell users what is wrong with a file, or what a rule changed, and where."""

import logging
from collections import Counter

from ...errors import InputError

logger = logging.getLogger(__name__)


class RecordError(InputError):
    """An error at one place in a file. The caller adds the file's name."""

    def __init__(self, place: str, problem: str) -> None:
        super().__init__(f"{place}: {problem}")


class Notes:
    """Counts what the documented rules changed, to give one warning for each rule."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._first_places: dict[str, str] = {}

    def add(self, what: str, place: str, count: int = 1) -> None:
        if count:
            self._counts[what] += count
            self._first_places.setdefault(what, place)

    def warn(self, source: object) -> None:
        for what, count in self._counts.items():
            logger.warning("%s: %s: %d (first at %s).", source, what, count, self._first_places[what])
