"""What `spacy-domain-ner train` does: from a user's labels, terms and raw text to a pipeline in a folder."""

import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import spacy
from spacy.language import Language
from spacy.training import Example

from .. import load
from ..corpus.domain import bucket
from ..corpus.pool import varied_texts
from ..corpus.records import Record
from ..corpus.weak_labels import entity_characters, label_with, outside_share
from ..errors import InputError
from ..rules.lists import Entry
from .distillation import label_texts, mix
from .export import export_pipeline, is_exported, is_small
from .recipes import Lesson, train_model
from .rehearsal import with_rehearsal
from .staging import staged

_HELD_OUT_BUCKETS = 10
_RAW_CHARACTERS = 1_000_000  # a teacher labels at most this many, drawn at random
_VARIED_CHARACTERS = 100_000


@dataclass
class Request:
    labelled: Sequence[Record] = ()
    raw: Sequence[str] = ()
    terms: Sequence[Entry] = ()
    term_coverage: float = 0.5
    model: str = "small"
    base: str | None = None
    teacher: str | None = None
    overrides: Mapping[str, Any] = field(default_factory=dict)
    gpu: int = -1


def hold_out(records: Sequence[Record]) -> tuple[list[Record], list[Record]]:
    """About nine tenths to train on, and the rest. Near-duplicates stay on one side."""
    train: list[Record] = []
    held_out: list[Record] = []
    for record in records:
        (train if bucket(record.text, _HELD_OUT_BUCKETS) else held_out).append(record)
    return (train, held_out) if train else (held_out, train)


def build_pipeline(request: Request, test: Sequence[Record], folder: Path) -> Language:
    """Train, score on `test`, and put the pipeline in `folder` with the config it used."""
    if folder.exists() and not (folder / "training.cfg").is_file() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder} exists, and `train` did not make it. Name a new or empty folder.")
    base = load(request.base) if request.base else None
    if base and base.pipe_factories.get("ner") != "domain_ner":
        raise InputError(f"{request.base} cannot be a base: it has no domain_ner component called ner.")
    with TemporaryDirectory() as scratch:
        lesson, used_config = _plan_lesson(request, base), Path(scratch, "training.cfg")
        nlp = train_model(lesson, base or request.model, request.overrides, request.gpu, used_config)
        if is_small(nlp):
            nlp = export_pipeline(nlp, random.Random(0).choices(lesson.texts(), k=300))
        if base:
            nlp = _with_recognizer(base, nlp)
        nlp.meta = {"name": "custom_ner", "version": "0.0.1", "requirements": [_requirement(nlp)]}
        if test:
            scores = nlp.evaluate([Example(nlp.make_doc(record.text), record.to_doc(nlp.vocab)) for record in test])
            nlp.meta["performance"] = {key: value for key, value in scores.items() if key.startswith("ents_")}
        with staged(folder) as new:
            nlp.to_disk(new)
            (new / used_config.name).write_bytes(used_config.read_bytes())
    return nlp


def _plan_lesson(request: Request, base: Language | None) -> Lesson:
    names: defaultdict[str, list[str]] = defaultdict(list)
    for entry in request.terms:
        names[entry.label] += [entry.name, *entry.aliases]
    if not (any(record.entities for record in request.labelled) or (request.raw and (names or request.teacher))):
        raise InputError(
            "There are no entities to learn from. Give labelled data, or --raw text with --terms or a --teacher."
        )
    lesson = Lesson(request.labelled, terms=names)
    if base:
        lesson.labelled = with_rehearsal(base, request.labelled, names if request.raw else ())
    if request.raw and names:
        _add_matches(lesson, request, base)
    elif request.raw:
        _add_teacher_s_labels(lesson, request)
    return lesson


def _add_matches(lesson: Lesson, request: Request, base: Language | None) -> None:
    matcher = spacy.blank("zh", config={"nlp": {"tokenizer": {"@tokenizers": "spacy_domain_ner.CharTokenizer.v1"}}})
    gazetteer: Any = matcher.add_pipe("gazetteer")
    for label, names in lesson.terms.items():
        gazetteer.add_terms(names, label)
    lesson.partly_labelled = matched = label_with(matcher, request.raw)
    if not entity_characters(matched):
        raise InputError("None of the terms occurs in the raw text, so there is nothing to learn from it.")
    if base:  # it knows better than a guess how much of the text is entities
        matcher.add_pipe("ner", source=base)
        missed: float = entity_characters(label_with(matcher, request.raw)) - entity_characters(matched)
    else:
        missed = entity_characters(matched) * (1 / request.term_coverage - 1)
    lesson.outside_share = outside_share(matched, missed)


def _add_teacher_s_labels(lesson: Lesson, request: Request) -> None:
    # A new BERT would know only the user's few labels, and its mistakes would overwrite what a base knows.
    name = request.teacher or request.base
    teacher = load(name) if name else None
    if request.labelled:
        teacher = train_model(lesson, teacher or "bert_bilstm", request.overrides, request.gpu)
    assert teacher is not None
    taught = label_texts(teacher, random.Random(0).sample(request.raw, len(request.raw)), _RAW_CHARACTERS)
    varied = varied_texts(list(chain(request.labelled, taught)), {})
    taught += label_texts(teacher, varied, min(_VARIED_CHARACTERS, sum(len(record.text) for record in taught)))
    lesson.labelled = mix(lesson.labelled, taught)


def _with_recognizer(base: Language, trained: Language) -> Language:
    """The base's rules, values and nested entities, around a new recogniser."""
    place = base.component_names.index("ner")
    base.remove_pipe("ner")
    base.add_pipe("ner", source=trained, before=place if place < len(base.component_names) else None)
    return base


def _requirement(nlp: Language) -> str:
    return "spacy-domain-ner" if is_exported(nlp) else "spacy-domain-ner[train]"
