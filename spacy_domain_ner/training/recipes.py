"""Train one model on records, from a shipped config or on from an earlier model, with `spacy train`."""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import spacy
from spacy.language import Language
from spacy.util import load_config

from .. import load
from ..corpus.records import Record, write_docbin
from .export import is_exported, trainable_pipeline, write_exported_char_vectors
from .pretraining import train_language_model
from .staging import train_staged


class Budget(NamedTuple):
    """How often to read the data, within limits that the config's own steps cap."""

    epochs: int
    fewest_steps: int
    tokens: int
    dropout: float


_BERT_BUDGET = Budget(epochs=7, fewest_steps=150, tokens=640, dropout=0.2)
_BUDGETS = {
    "small": Budget(epochs=40, fewest_steps=400, tokens=1000, dropout=0.25),
    "elmo_dcnn": Budget(epochs=25, fewest_steps=400, tokens=1000, dropout=0.4),
    "bert_bilstm": _BERT_BUDGET,
    "bert_imseq2seq": _BERT_BUDGET,
}
_RESUMED_LEARN_RATE = 0.001
_LANGUAGE_MODEL_EPOCHS = 10


@dataclass
class Lesson:
    """What a model is taught."""

    labelled: Sequence[Record]
    partly_labelled: Sequence[Record] = ()
    outside_share: float | None = None  # of the unlabelled characters in `partly_labelled`
    terms: Mapping[str, Sequence[str]] = field(default_factory=dict)  # names by label, swapped into the text

    def texts(self) -> list[str]:
        return [record.text for record in (*self.labelled, *self.partly_labelled)]


def family_of(nlp: Language) -> str:
    """The config whose training settings suit a trained pipeline."""
    first_layers = {layer.name for layer in nlp.get_pipe("ner").model.layers}  # type: ignore[attr-defined]
    return "bert_bilstm" if "Bert" in first_layers else "elmo_dcnn" if "ELMo" in first_layers else "small"


def train_model(
    lesson: Lesson, start: str | Language, overrides: Mapping[str, Any], gpu: int = -1, log: Path | None = None
) -> Language:
    """`start` is a config's name, or a pipeline whose recogniser learns more. The config used is copied to `log`."""
    family = start if isinstance(start, str) else family_of(start)
    config = load_config(Path(str(files("spacy_domain_ner.configs") / f"{family}.cfg")), interpolate=False)
    with TemporaryDirectory() as name:
        scratch = Path(name)
        settings = _write_lesson(lesson, scratch) | _schedule(lesson, _BUDGETS[family], config)
        if isinstance(start, str):
            settings |= _write_pretrained(lesson, config, scratch)
            layers = config["components"]["ner"]["model"]["layers"]
            layers[max(layers)]["outside_share"] = lesson.outside_share
        else:
            _write_start(start, lesson, scratch / "start")
            config["components"]["ner"] = {"source": str(scratch / "start")}
            settings["training.optimizer.learn_rate.initial_rate"] = _RESUMED_LEARN_RATE
        settings |= {key: value for key, value in overrides.items() if key != "paths.bert" or "bert" in config["paths"]}
        config.to_disk(scratch / "training.cfg", interpolate=False)
        train_staged(scratch / "training.cfg", scratch / "trained", settings, gpu)
        if log:
            shutil.copy(scratch / "trained" / "config.cfg", log)
        return spacy.load(scratch / "trained")


def _write_lesson(lesson: Lesson, folder: Path) -> dict[str, Any]:
    write_docbin(lesson.labelled, folder / "train.spacy", lesson.partly_labelled)
    write_docbin((lesson.labelled or lesson.partly_labelled)[:20], folder / "dev.spacy")  # only shows progress
    mentions = [mention for record in lesson.labelled for mention in record.mentions()]
    mentions += [(name, label) for label, names in lesson.terms.items() for name in names]
    lines = (f"{name}\t{label}\n" for name, label in dict.fromkeys(mentions) if len(f"{name} {label}".split()) == 2)
    (folder / "terms.txt").write_text("".join(lines), encoding="utf-8")
    return {
        "paths.train": str(folder / "train.spacy"),
        "paths.dev": str(folder / "dev.spacy"),
        "paths.terms": str(folder / "terms.txt"),
        "corpora.train.augmenter.first.level": 0.4,
        "corpora.train.augmenter.second.level": 0.1,
    }


def _schedule(lesson: Lesson, budget: Budget, config: Mapping[str, Any]) -> dict[str, Any]:
    steps = budget.epochs * sum(map(len, lesson.texts())) // budget.tokens
    steps = min(max(steps, budget.fewest_steps), config["training"]["max_steps"]) // 10 * 10
    return {
        "training.max_steps": steps,
        "training.eval_frequency": steps // 5,
        "training.batcher.tokens": budget.tokens,
        "training.dropout": budget.dropout,
        "training.optimizer.learn_rate.warmup_steps": steps // 20,
    }


def _write_pretrained(lesson: Lesson, config: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    made = {"char_vectors": folder / "chars.npz", "language_model": folder / "elmo.pt"}
    if "char_vectors" in config["paths"]:
        write_exported_char_vectors(load("hazop"), made["char_vectors"])
    if "language_model" in config["paths"]:
        steps = min(max(_LANGUAGE_MODEL_EPOCHS * sum(map(len, lesson.texts())) // 2000, 20), 1500)
        train_language_model(lesson.texts(), made["char_vectors"], made["language_model"], steps)
    return {f"paths.{name}": str(path) for name, path in made.items() if name in config["paths"]}


def _write_start(base: Language, lesson: Lesson, folder: Path) -> None:
    """The base's recogniser in trainable form, with the lesson's prior."""
    (trainable_pipeline(base) if is_exported(base) else base).to_disk(folder)
    config = load_config(folder / "config.cfg", interpolate=False)
    if layers := config["components"]["ner"]["model"].get("layers"):
        layers[max(layers)]["outside_share"] = lesson.outside_share
    config.to_disk(folder / "config.cfg", interpolate=False)
