"""Run a pipeline on labelled records, and compare."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from spacy.language import Language

from ..corpus.records import Entity, Record
from ..errors import InputError
from ..tagging.characters import fold_text
from .mistakes import Confusion, Mistake, count_confusion, find_mistakes
from .scores import Score, score_groups


class Evaluation(NamedTuple):
    passages: int
    characters: int
    overall: Score
    by_label: dict[str, Score]  # the most often labelled first
    by_familiarity: dict[str, Score]  # "seen" and "unseen"; empty with no training records
    passages_in_training: int
    confusion: Confusion
    mistakes: list[Mistake]


def evaluate(
    nlp: Language, test_records: Sequence[Record], train_records: Sequence[Record] | None = None
) -> Evaluation:
    """A name is seen if the training records label it anywhere, whatever its width, case or label."""
    if not test_records:
        raise InputError("There are no records to evaluate on.")
    gold, predicted = test_records, _predict(nlp, test_records)
    uses = Counter(entity.label for record in gold for entity in record.entities)
    found = {entity.label for record in predicted for entity in record.entities}
    labels = sorted({*uses, *found}, key=lambda label: (-uses[label], label))
    by_label = score_groups(gold, predicted, labels, lambda _, entity: entity.label)
    seen_names = {fold_text(name) for record in train_records or () for name, _ in record.mentions()}
    trained_on = {record.text for record in train_records or ()}

    def familiarity(text: str, entity: Entity) -> str:
        return "seen" if fold_text(text[entity.start : entity.end]) in seen_names else "unseen"

    pairs = enumerate(zip(gold, predicted, strict=True), 1)
    mistakes = [mistake for number, (wanted, given) in pairs for mistake in find_mistakes(wanted, given, number)]
    return Evaluation(
        passages=len(gold),
        characters=sum(len(record.text) for record in gold),
        overall=score_groups(gold, predicted, ["all"], lambda *_: "all")["all"],
        by_label=by_label,
        by_familiarity=score_groups(gold, predicted, ["seen", "unseen"], familiarity) if train_records else {},
        passages_in_training=sum(record.text in trained_on for record in gold),
        confusion=count_confusion({label: score.correct for label, score in by_label.items()}, mistakes),
        mistakes=mistakes,
    )


def _predict(nlp: Language, records: Sequence[Record]) -> list[Record]:
    for number, record in enumerate(records, 1):
        if len(record.text) > nlp.max_length:
            raise InputError(
                f"Record {number} is over the pipeline's limit of {nlp.max_length:,} characters. Split it."
            )
    return [Record.from_doc(doc) for doc in nlp.pipe(record.text for record in records)]
