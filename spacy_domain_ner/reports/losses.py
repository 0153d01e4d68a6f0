"""An accident's deaths, injuries and loss in yuan, from the losses that its report states."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from ..documents import Mention

TOTALS = ("deaths", "injuries", "yuan")

_INJURIES = ("serious_injuries", "minor_injuries", "poisonings")
_TOTAL_OF = {total: total for total in TOTALS} | dict.fromkeys(_INJURIES, "injuries")


def total_losses(sentences: Iterable[tuple[str, list[Mention]]]) -> dict[str, float]:
    """Takes each sentence's losses with their passage's text. A total that nothing states is left out.

    People add up within a sentence. Reports repeat and update their figures, so across sentences the largest counts.
    """
    largest: dict[str, float] = {}
    for text, losses in sentences:
        for kind, number in _sentence_counts(text, losses).items():
            largest[kind] = max(number, largest.get(kind, 0))
    if "injuries" in largest:  # 重伤 and 轻伤 may be stated apart
        largest["injuries"] = max(largest["injuries"], sum(largest.get(kind, 0) for kind in _INJURIES))
    return {total: largest[total] for total in TOTALS if total in largest}


def _sentence_counts(text: str, losses: list[Mention]) -> dict[str, float]:
    counts: defaultdict[str, float] = defaultdict(int)
    broken_down: set[str] = set()  # totals stated before a 其中, after which come their parts
    for previous, loss in zip([None, *losses], losses, strict=False):
        if previous and "其中" in text[previous.end : loss.end]:
            broken_down |= counts.keys()
        for kind, number in _amounts(loss):
            if kind == "yuan":
                counts[kind] = max(counts[kind], number)
            elif kind in _TOTAL_OF and _TOTAL_OF[kind] not in broken_down:
                for counted in {kind, _TOTAL_OF[kind]}:
                    counts[counted] += number
    return counts


def _amounts(loss: Mention) -> Iterator[tuple[str, float]]:
    match loss.value:
        case {"kind": "economic_loss", "unit": "yuan", "number": int() | float() as number}:
            yield "yuan", number
        case {"kind": "casualties", "number": 0}:
            yield from (("deaths", 0), ("injuries", 0))
        case {"kind": "casualties"}:  # 3死5伤 has its parts beside it
            yield from ((kind, number) for kind, number in loss.value.items() if kind in _TOTAL_OF)
        case {"kind": kind, "unit": "people", "number": int() | float() as number}:
            yield kind, number
