"""The one trainable component, which serves every model."""

import copy
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.scorer import get_ner_prf
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from ..errors import InputError, TrainingDiverged
from ..layers.batch import Batch, Setup
from ..tagging.characters import text_from_codes
from ..tagging.tags import OUTSIDE, count_tags, write_spans
from ..tagging.windows import Sentences, batch_windows, split_sentences
from .entities import Found, add_entities
from .gold import gold_tags
from .reading import Reading
from .tokenizer import text_of

FORMAT_VERSION = 1
_TRAINING_BUDGET = 4096  # padded characters in one call of the network
_BATCH_TOKENS = 16_000  # a batch of docs ends here, so that long docs take no more memory than short ones

# Not Tagger.v1: spaCy would merge a default's layers into the layers of every config that uses that name.
_DEFAULT_MODEL = {"@architectures": "spacy_domain_ner.PlainTagger.v1"}


@Language.factory(
    "domain_ner",
    assigns=["doc.ents", "token.ent_iob", "token.ent_type"],
    default_config={"model": _DEFAULT_MODEL, "threshold": 0.25, "temperature": 1.0},
    default_score_weights={"ents_f": 1.0, "ents_p": 0.0, "ents_r": 0.0, "ents_per_type": None},
)
def make_recognizer(nlp: Language, name: str, model: Model, threshold: float, temperature: float) -> "Recognizer":
    if temperature <= 0 or not 0 <= threshold <= 1:
        raise InputError("domain_ner needs a temperature above 0, and a threshold between 0 and 1.")
    return Recognizer(nlp.vocab, model, name, threshold, temperature)


class Recognizer(TrainablePipe):
    """Sets `doc.ents` and `span._.confidence`. Spans less probable than `threshold` are left out.

    A `temperature` above 1 softens the scores of a model that is too sure of itself.
    """

    def __init__(self, vocab: Vocab, model: Model, name: str, threshold: float, temperature: float) -> None:
        super().__init__(vocab, model, name, labels=[], trained=False, format_version=FORMAT_VERSION)
        self.threshold = threshold
        self.temperature = temperature
        self._initialized_here = False
        # When a trained model learns more: that model as it was, and its labels that no example has shown since.
        self._resumed = False
        self._earlier_model: Model | None = None
        self._unshown_labels: set[int] = set()

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.cfg["labels"])

    @property
    def label_data(self) -> list[str]:
        return list(self.labels)

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Reads one batch ahead, so that a network with threads of its own works while the last batch is finished."""
        started: deque[tuple[list[Doc], Reading]] = deque()
        for docs in _batches(stream, batch_size):
            started.append((docs, Reading(self.model, split_sentences([text_of(doc) for doc in docs]))))
            if len(started) > 1:
                yield from self._finish(*started.popleft())
        if started:
            yield from self._finish(*started.popleft())

    def _finish(self, docs: list[Doc], reading: Reading) -> list[Doc]:
        try:
            self.set_annotations(docs, reading.entities(self.labels, self.temperature, self.threshold))
        except Exception as error:
            self.get_error_handler()(self.name, self, docs, error)  # type: ignore[arg-type, call-arg]
            return []
        return docs

    def predict(self, docs: Iterable[Doc]) -> list[list[Found]]:
        return self.find([text_of(doc) for doc in docs])

    def find(self, texts: Sequence[str], threshold: float | None = None) -> list[list[Found]]:
        """Each text's entities, without making docs."""
        reading = Reading(self.model, split_sentences(texts))
        return reading.entities(self.labels, self.temperature, self.threshold if threshold is None else threshold)

    def set_annotations(self, docs: Iterable[Doc], scores: list[list[Found]]) -> None:
        for doc, found in zip(docs, scores, strict=True):
            add_entities(doc, found)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return get_ner_prf(examples)

    def initialize(  # type: ignore[override]
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: list[str] | None = None,
        bert: str | None = None,
        char_vectors: str | None = None,
        language_model: str | None = None,
    ) -> None:
        """Build the weights. Labels are those given, those added before, and those in the examples."""
        references = [example.reference for example in get_examples()]
        codes = np.unique(split_sentences([text_of(doc) for doc in references]).codes)
        self.cfg["labels"] = list(dict.fromkeys([*self.labels, *(labels or ()), *_labels_in(references)]))
        if not len(codes) or not self.labels:
            raise InputError(
                f"The training corpus has no {'entities' if len(codes) else 'text'}. Check that paths.train names "
                "a .spacy file of labelled text; `spacy project run convert` makes them from assets/."
            )
        for label in self.labels:
            self.vocab.strings.add(label)
        setup = Setup(
            count_tags(len(self.labels)),
            text_from_codes(codes[codes < 0xFFFF]),
            bert,
            Path(char_vectors) if char_vectors else None,
            Path(language_model) if language_model else None,
        )
        self.model.initialize(X=Batch(codes[None, :2]), Y=setup)
        self._initialized_here, self.cfg["trained"], self._unshown_labels = True, False, set()

    def add_label(self, label: str) -> int:
        """Add a label. A trained model keeps its old ones, even if the new examples mark only the new label."""
        if label in self.labels:
            return 0
        if self.cfg["trained"]:
            self._protect_old_labels()
        self._append_label(label)
        return 1

    def _append_label(self, label: str) -> None:
        if self._initialized_here or self.cfg["trained"]:
            self.model.grow(count_tags(len(self.labels) + 1))
        self.cfg["labels"].append(label)
        self.vocab.strings.add(label)

    def _protect_old_labels(self) -> None:
        if not self._unshown_labels:
            self._earlier_model, self._unshown_labels = copy.deepcopy(self.model), set(range(len(self.labels)))
        self._resumed = True

    def update(  # type: ignore[override]
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        references = [example.reference for example in examples]
        sentences = split_sentences([text_of(doc) for doc in references])
        if not len(sentences.codes):
            return losses
        if not (self._initialized_here or self._resumed):
            self._protect_old_labels()
        for label in _labels_in(references):
            if label not in self.labels:  # a streamed corpus shows `initialize` only its start
                self._append_label(label)
        gold = gold_tags(references, sentences, self.labels)
        self._fill_in_unshown_labels(gold, sentences)
        for windows in batch_windows(sentences, _TRAINING_BUDGET):
            tags = gold.take(windows.places, mode="clip")
            batch = Batch(windows.codes, gold=tags, dropout=drop, loss_weight=1 / len(gold))
            scored, backprop = self.model.begin_update(batch)
            if not np.isfinite(scored.loss):
                raise TrainingDiverged
            backprop(self.model.ops.alloc(scored.vectors.shape))  # the layers add the gradients of their own losses
            losses[self.name] += scored.loss / len(gold)
        self.cfg["trained"] = True
        if sgd not in (None, False):
            self.finish_update(sgd)
        return losses

    def _fill_in_unshown_labels(self, gold: np.ndarray, sentences: Sentences) -> None:
        """Let the earlier model mark the labels that the new examples never use, so they are not unlearned."""
        self._unshown_labels -= set(((gold[gold > 0] - 1) // 2).tolist())
        if not self._unshown_labels:
            self._earlier_model = None
        elif self._earlier_model is not None:
            earlier = Reading(self._earlier_model, sentences).spans(self.temperature, self.threshold)
            spans = zip(*earlier[:3], strict=True)
            write_spans(
                gold, [s for s in spans if s[2] in self._unshown_labels and (gold[s[0] : s[1]] <= OUTSIDE).all()]
            )


def _batches(docs: Iterable[Doc], most_docs: int) -> Iterator[list[Doc]]:
    batch, tokens = [], 0
    for doc in docs:
        batch.append(doc)
        tokens += len(doc)
        if len(batch) >= most_docs or tokens >= _BATCH_TOKENS:
            yield batch
            batch, tokens = [], 0
    if batch:
        yield batch


def _labels_in(docs: Iterable[Doc]) -> list[str]:
    return sorted({span.label_ for doc in docs for span in doc.ents})
