"""Sort the differences between labelled and predicted entities into kinds."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..corpus.records import Entity, Record

KINDS = ("boundary", "label", "missed", "spurious")


class Mistake(NamedTuple):
    """Labelled and predicted entities that overlap each other but differ, or one that overlaps none."""

    number: int  # of the record, from 1
    text: str
    labelled: tuple[Entity, ...]
    predicted: tuple[Entity, ...]

    @property
    def kind(self) -> str:
        if not self.predicted:
            return "missed"
        if not self.labelled:
            return "spurious"
        return "label" if self.labelled[0][:2] == self.predicted[0][:2] else "boundary"


class Confusion(NamedTuple):
    """Counts in which each labelled and each predicted entity appears once."""

    same_span: Counter[tuple[str, str]]  # by (labelled as, predicted as)
    labelled_only: Counter[tuple[str, str]]  # by (label, "boundary" or "missed")
    predicted_only: Counter[tuple[str, str]]  # by (label, "boundary" or "spurious")


def find_mistakes(gold: Record, predicted: Record, number: int) -> Iterator[Mistake]:
    wanted = set(gold.entities)
    for group in _overlapping_groups(sorted(wanted ^ set(predicted.entities))):
        labelled = tuple(entity for entity in group if entity in wanted)
        yield Mistake(number, gold.text, labelled, tuple(entity for entity in group if entity not in wanted))


def _overlapping_groups(entities: list[Entity]) -> list[list[Entity]]:
    groups: list[list[Entity]] = []
    end = 0
    for entity in entities:
        if entity.start >= end:
            groups.append([])
        groups[-1].append(entity)
        end = max(end, entity.end)
    return groups


def count_confusion(correct_by_label: dict[str, int], mistakes: Iterable[Mistake]) -> Confusion:
    confusion = Confusion(Counter({(label, label): n for label, n in correct_by_label.items()}), Counter(), Counter())
    for mistake in mistakes:
        if mistake.kind == "label":
            confusion.same_span[mistake.labelled[0].label, mistake.predicted[0].label] += 1
        else:
            confusion.labelled_only.update((entity.label, mistake.kind) for entity in mistake.labelled)
            confusion.predicted_only.update((entity.label, mistake.kind) for entity in mistake.predicted)
    return confusion
