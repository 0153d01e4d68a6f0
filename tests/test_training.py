"""Training through spaCy's own commands, and what happens when it goes wrong."""

import pytest
import spacy
import torch
from conftest import ROOT, entities, run_spacy, toy_lines
from spacy.training import Example
from thinc.api import Adam, fix_random_seed

from spacy_domain_ner import InputError
from spacy_domain_ner.components.recognizer import Recognizer
from spacy_domain_ner.corpus.markup import parse_markup
from spacy_domain_ner.corpus.records import write_docbin
from spacy_domain_ner.errors import TrainingDiverged
from spacy_domain_ner.training.staging import train_staged

SMALL = ROOT / "configs" / "small.cfg"


def examples_of(nlp, lines):
    records = map(parse_markup, lines)
    return [Example(nlp.make_doc(record.text), record.to_doc(nlp.vocab)) for record in records]


def test_every_model_learns(tiny):
    assert tiny.evaluate(examples_of(tiny, toy_lines(50, seed=1)))["ents_f"] > 0.95


@pytest.mark.parametrize("command", ["config", "data"])
def test_spacy_debug_accepts_the_config(command, tiny_overrides):
    result = run_spacy("debug", command, SMALL, overrides=tiny_overrides("small"))
    assert result.returncode == 0, result.stdout + result.stderr


def test_spacy_debug_model_runs(tiny_overrides):
    result = run_spacy(
        "debug", "model", SMALL, "ner", "-DIM", "-P0", "-P1", "-P2", "-P3", overrides=tiny_overrides("small")
    )
    assert result.returncode == 0, result.stdout + result.stderr


def test_the_default_model_trains_from_python():
    fix_random_seed(0)
    nlp = spacy.blank("zh")
    nlp.add_pipe("domain_ner")
    examples = examples_of(nlp, toy_lines(40))
    nlp.initialize(lambda: examples)
    optimizer = Adam(0.02)
    for _ in range(30):
        nlp.update(examples, sgd=optimizer)
    assert entities(nlp("更换  离心泵的轴承")) == [(4, 7, "EQU"), (8, 10, "EQU")]


def test_a_trained_pipeline_makes_its_own_optimizer(trained):
    nlp = spacy.load(trained("small"))
    assert nlp.update(examples_of(nlp, toy_lines(4)), sgd=nlp.resume_training())["ner"] < 0.1


def test_training_resumes_from_a_sourced_component(trained, tiny_overrides, tmp_path):
    config = spacy.util.load_config(SMALL)
    config["components"]["ner"] = {"source": str(trained("bert_imseq2seq"))}
    config.to_disk(tmp_path / "resume.cfg")
    overrides = {key: value for key, value in tiny_overrides("small").items() if not key.startswith("components")}
    overrides |= {"training.max_steps": 6, "training.eval_frequency": 3}
    overrides |= {"training.optimizer.learn_rate.initial_rate": 0.001}
    train_staged(tmp_path / "resume.cfg", tmp_path / "resumed", overrides)
    assert spacy.load(tmp_path / "resumed").meta["performance"]["ents_f"] > 0.95


@pytest.mark.parametrize("config", ["small", "bert_imseq2seq", "elmo_dcnn"])
def test_a_new_label_s_examples_do_not_erase_the_old_labels(trained, config, tmp_path):
    fix_random_seed(0)
    nlp = spacy.load(trained(config))
    texts = [parse_markup(line).text for line in toy_lines(24)]
    examples = examples_of(nlp, [f"⟦{'王李'[i % 2]}工|PER⟧{text}" for i, text in enumerate(texts)])
    optimizer = nlp.resume_training(sgd=Adam(0.01))
    for _ in range(120):
        nlp.update(examples, sgd=optimizer)
    nlp.to_disk(tmp_path)
    assert entities(spacy.load(tmp_path)("王工更换离心泵的轴承")) == [(0, 2, "PER"), (4, 7, "EQU"), (8, 10, "EQU")]


def test_unlabelled_characters_are_not_learned_as_outside(trained):
    nlp = spacy.load(trained("small"))
    losses = {}
    for default in ("missing", "outside"):
        reference = nlp.make_doc("甲醇进入离心泵，检查阀门")
        reference.set_ents([reference.char_span(0, 2, "MAT"), reference.char_span(10, 12, "EQU")], default=default)
        losses[default] = nlp.update([Example(nlp.make_doc(reference.text), reference)], sgd=False)["ner"]
    assert losses["missing"] < 0.05 < 0.5 < losses["outside"]


def test_divergence_stops_before_any_weight_changes(trained):
    nlp = spacy.load(trained("small"))
    nlp.update(examples_of(nlp, toy_lines(4)), sgd=False)
    before = nlp.to_bytes()
    recognizer = nlp.get_pipe("ner")
    recognizer.model.layers[-2].module.weight.grad[0, 0] = torch.nan
    with pytest.raises(TrainingDiverged, match="learn_rate"):
        recognizer.finish_update(Adam(0.01))
    assert nlp.to_bytes() == before


@pytest.mark.parametrize("failure", [TrainingDiverged, KeyboardInterrupt])
def test_the_last_good_model_survives_a_failed_run(trained, tiny_overrides, monkeypatch, failure):
    folder, overrides = trained("small"), tiny_overrides("small")
    before = (folder / "ner" / "model").read_bytes()
    if failure is KeyboardInterrupt:
        monkeypatch.setattr(Recognizer, "update", lambda *_, **__: (_ for _ in ()).throw(KeyboardInterrupt))
    with pytest.raises(failure):
        train_staged(SMALL, folder, overrides | {"training.optimizer.learn_rate.initial_rate": 1e30})
    assert (folder / "ner" / "model").read_bytes() == before
    assert not list(folder.parent.glob(".*"))


@pytest.mark.parametrize(
    ("config", "change", "message"),
    [
        ("bert_bilstm", {"paths.bert": "/no/such/bert"}, "local folder.*HF_ENDPOINT"),
        ("elmo_dcnn", {"paths.language_model": "missing.pt"}, "language_model.*spacy project run"),
        ("small", {"components.ner.model.layers.1_chars.width": 999}, "config asks for 999"),
        ("small", {"components.ner.model.layers.5_crf": None}, "last must be the CRF"),
        ("small", {"components.ner.model.layers.4_emissions": None}, "Emissions or Imseq2seq"),
    ],
)
def test_a_bad_config_names_its_cause(tiny_overrides, tmp_path, config, change, message):
    with pytest.raises(InputError, match=message):
        train_staged(ROOT / "configs" / f"{config}.cfg", tmp_path / "model", tiny_overrides(config) | change)


def test_an_empty_corpus_names_its_cause(tiny_overrides, tmp_path):
    write_docbin([], tmp_path / "empty.spacy")
    with pytest.raises(InputError, match="no text.*paths.train"):
        train_staged(
            SMALL, tmp_path / "model", tiny_overrides("small") | {"paths.train": str(tmp_path / "empty.spacy")}
        )
