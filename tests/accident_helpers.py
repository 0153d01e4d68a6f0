"""The accident pipelines, assembled from the real configs around a stand-in for the model."""

from functools import cache
from pathlib import Path

import spacy
from spacy.language import Language

from spacy_domain_ner.components.entities import add_entities

CONFIGS = Path(__file__).parents[1] / "configs"


@Language.factory("stub_model", default_config={"answers": []})
class StubModel:
    """Finds each (name, label, confidence) where the name first occurs."""

    def __init__(self, nlp, name, answers):
        self.answers = answers

    def __call__(self, doc):
        places = [(doc.text.find(name), name, label, confidence) for name, label, confidence in self.answers]
        add_entities(doc, [(at, at + len(name), label, sure) for at, name, label, sure in places if at >= 0])
        return doc


def blank():
    return spacy.blank("zh", config={"nlp": {"tokenizer": {"@tokenizers": "spacy_domain_ner.CharTokenizer.v1"}}})


def assemble(name, overrides=None):
    config = spacy.util.load_config(CONFIGS / f"{name}.cfg", overrides=overrides or {})
    nlp = spacy.util.load_model_from_config(config, auto_fill=True)
    with nlp.select_pipes(disable=[pipe for pipe in nlp.pipe_names if pipe == "ner"]):
        nlp.initialize()
    return nlp


@cache
def rules():
    """The rules-only pipeline, shared: do not change it."""
    return assemble("accident_rules")


def with_model(answers, **merge_config):
    """A new pipeline in which a stub stands for the model."""
    nlp = blank()
    nlp.add_pipe("stub_model", "ner", config={"answers": answers})
    for name in ("date_rules", "gazetteer"):
        nlp.add_pipe(name, config={"policy": "propose"}).from_bytes(rules().get_pipe(name).to_bytes())
    nlp.add_pipe("merge_sources", config=merge_config)
    nlp.add_pipe("entity_values")
    return nlp


def marked(doc):
    return " ".join(f"{span.text}/{span.label_}" for span in doc.ents)


def values(doc):
    return [span._.value for span in doc.ents]
