"""The one trainable component, which serves every model."""

import copy
from collections.abc import Callable, Iterable, Sequence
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
from ..tagging.characters import SPACE, text_from_codes
from ..tagging.decoding import Spans, decode
from ..tagging.lattice import Lattice
from ..tagging.tags import OUTSIDE, count_tags, write_spans
from ..tagging.windows import Sentences, batch_windows, split_sentences
from .entities import Found, add_entities
from .gold import gold_tags
from .tokenizer import text_of

FORMAT_VERSION = 1
_PREDICTION_BUDGETS = {"cpu": 1024, "gpu": 16384}  # padded characters in one call of the network
_TRAINING_BUDGET = 4096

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

    def predict(self, docs: Iterable[Doc]) -> list[list[Found]]:
        return self.find([text_of(doc) for doc in docs])

    def find(self, texts: Sequence[str], threshold: float | None = None) -> list[list[Found]]:
        """Each text's entities, without making docs."""
        sentences = split_sentences(texts)
        starts, ends, label_ids, confidences = self._decode(self.model, sentences, threshold)
        starts, ends = sentences.positions[starts], sentences.positions[ends - 1] + 1
        owners = sentences.text_starts.searchsorted(starts, "right") - 1
        offsets = sentences.text_starts[owners]
        labels = map(self.labels.__getitem__, label_ids.tolist())
        found = list(zip((starts - offsets).tolist(), (ends - offsets).tolist(), labels, confidences.tolist()))  # noqa: B905
        bounds = owners.searchsorted(np.arange(len(texts) + 1)).tolist()
        return [found[first:last] for first, last in zip(bounds, bounds[1:], strict=False)]

    def _decode(self, model: Model, sentences: Sentences, threshold: float | None = None) -> Spans:
        """Spans as indices into `sentences.codes`. Windows' scores are joined first, so no entity is cut."""
        if not len(sentences.codes):
            return Spans(*np.zeros((4, 0), dtype=np.int64))
        emissions = None
        for windows in batch_windows(sentences, _PREDICTION_BUDGETS[model.ops.device_type]):
            scored = model.predict(Batch(windows.codes))
            if emissions is None:
                emissions = np.empty((len(sentences.codes), scored.vectors.shape[2]), dtype=np.float32)  # (N, K)
            emissions[windows.index[windows.owned]] = model.ops.to_numpy(scored.vectors)[windows.owned]
        assert emissions is not None
        emissions /= self.temperature
        starts, ends, labels, confidences = decode(
            Lattice(emissions, scored.transitions / self.temperature, sentences.lengths)
        )
        starts, ends = starts + (sentences.codes[starts] == SPACE), ends - (sentences.codes[ends - 1] == SPACE)
        kept = (starts < ends) & (confidences >= (self.threshold if threshold is None else threshold))
        return Spans(starts[kept], ends[kept], labels[kept], confidences[kept])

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
            tags = gold.take(windows.index, mode="clip")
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
            spans = zip(*self._decode(self._earlier_model, sentences)[:3], strict=True)
            write_spans(
                gold, [s for s in spans if s[2] in self._unshown_labels and (gold[s[0] : s[1]] <= OUTSIDE).all()]
            )


def _labels_in(docs: Iterable[Doc]) -> list[str]:
    return sorted({span.label_ for doc in docs for span in doc.ents})
