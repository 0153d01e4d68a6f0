"""The project's corpora, their checks, and the augmenters."""

import json
import random
from collections import Counter

import pytest
import spacy
from conftest import ROOT, toy_lines
from spacy.training import Example
from typer.testing import CliRunner

from spacy_domain_ner import DOMAINS, InputError, workflow
from spacy_domain_ner.corpus.domain import Domain, split_records, wording
from spacy_domain_ner.corpus.markup import format_markup, parse_markup
from spacy_domain_ner.corpus.records import Record, write_docbin

PAPERS_EXAMPLES = ["轧机刚度评价对象包括粗轧R1R2、精轧机组、卷取机等设备。", "分离器故障", "脱醇水自分水器流出"]


def make_domain(folder, text, encoding="utf-8"):
    (folder / "corpus").mkdir()
    settings = {"description": "Toy.", "labels": {"EQU": "Equipment", "MAT": "Material"}, "example": "阀门故障"}
    (folder / "domain.json").write_text(json.dumps(settings))
    (folder / "corpus" / "toy.txt").write_bytes(text.encode(encoding))
    return Domain(folder)


@pytest.mark.parametrize("name", DOMAINS)
def test_a_corpus_is_large_and_varied_and_lacks_the_papers_examples(name):
    records = Domain(ROOT / "assets" / name).records()
    assert len(records) >= (4000 if name == "accident" else 6000)
    assert sum(len(record.text) > 60 for record in records) >= len(records) / 5
    assert sum(not record.entities for record in records) >= len(records) / 10
    assert {wording(record.text) for record in records}.isdisjoint(map(wording, PAPERS_EXAMPLES))


def test_markup_survives_a_round_trip():
    assert all(format_markup(parse_markup(line)) == line for line in toy_lines(200))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gb18030", "utf-16"])
def test_a_corpus_file_reads_the_same_however_it_was_saved(tmp_path, encoding):
    lines = toy_lines(30)
    assert make_domain(tmp_path, "\r\n\r\n".join(lines), encoding).records() == list(map(parse_markup, lines))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("⟦泵|EQU⟧\n⟦阀门|EQU", "line 2.*unmatched"),
        ("⟦泵|PUMP⟧", "line 1.*unknown label PUMP"),
        ("\n", "corpus is empty"),
    ],
)
def test_a_bad_corpus_names_its_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        make_domain(tmp_path, text).records()


def test_near_duplicates_stay_in_one_split():
    texts = [parse_markup(line).text for line in toy_lines(300)]
    splits = split_records([Record(variant) for text in texts for variant in (text, f"（1）{text} ")])
    wordings = [{wording(record.text) for record in records} for records in splits.values()]
    assert all(wordings)
    assert sum(map(len, wordings)) == len(set().union(*wordings))


def test_the_audit_reports_duplicates_overlap_and_divided_labels(tmp_path):
    long = "今日巡检发现现场一切情况均属正常无异"
    splits = {"train": ["⟦甲醇|MAT⟧泄漏", "1.⟦甲醇|EQU⟧泄漏。", long], "dev": [f"{long}甲醇"], "test": ["⟦泵|EQU⟧"]}
    for name, lines in splits.items():
        write_docbin(map(parse_markup, lines), tmp_path / f"{name}.spacy")
    assert CliRunner().invoke(workflow.app, ["audit", str(tmp_path), str(tmp_path / "report.json")]).exit_code == 0
    report = json.loads((tmp_path / "report.json").read_text(encoding="utf-8"))
    assert report["duplicates"] == [["甲醇泄漏", "1.甲醇泄漏。"]]
    assert report["overlap_with_train"] == {"dev": [f"{long}甲醇"], "test": []}
    assert report["labelled_in_different_ways"] == {"甲醇": {"MAT": 1, "EQU": 1, "(none)": 1}}


def test_cross_validation_finds_a_planted_mistake(tmp_path, tiny_overrides):
    make_domain(tmp_path, "\n".join([*toy_lines(400), "补充⟦循环水|EQU⟧"]))
    overrides = tiny_overrides("small") | {"training.max_steps": 250}
    arguments = [tmp_path, ROOT / "configs" / "small.cfg", tmp_path / "report.json", "--folds", 2]
    arguments += [part for key, value in overrides.items() for part in (f"--{key}", value)]
    assert CliRunner().invoke(workflow.app, ["crossvalidate", *map(str, arguments)]).exit_code == 0
    report = json.loads((tmp_path / "report.json").read_text(encoding="utf-8"))
    assert [row["model"] for row in report if "循环水|EQU" in row["corpus"]] == [["循环水|MAT"]]
    assert len(report) < 10


def augmented(name, lines, partial=False, **settings):
    random.seed(0)
    nlp = spacy.blank("zh", config={"nlp": {"tokenizer": {"@tokenizers": "spacy_domain_ner.CharTokenizer.v1"}}})
    augment = spacy.registry.get("augmenters", f"spacy_domain_ner.{name}.v1")(level=1.0, **settings)
    for record in map(parse_markup, lines):
        (example,) = augment(nlp, Example(nlp.make_doc(record.text), record.to_doc(nlp.vocab, partial)))
        assert example.predicted.text == example.reference.text
        yield record, example.reference


def test_surface_noise_keeps_every_entity():
    changed = Counter()
    for record, doc in augmented("surface_noise", toy_lines(300)):
        assert [(span.text.replace(" ", ""), span.label_) for span in doc.ents] == record.mentions()
        assert all(span.text == span.text.strip() for span in doc.ents)
        changed[doc.text != record.text] += 1
    assert changed[True] > 100


@pytest.mark.parametrize("partial", [False, True])
def test_swapped_mentions_keep_their_labels_and_the_text_between(tmp_path, partial):
    (tmp_path / "terms.txt").write_text("丙烯\tMAT\n", encoding="utf-8")
    ((_, doc),) = augmented("swap_mentions", ["⟦甲醇|MAT⟧进入⟦阀门|EQU⟧"], partial, terms=str(tmp_path), rate=1.0)
    assert format_markup(Record.from_doc(doc)) == "⟦丙烯|MAT⟧进入⟦阀门|EQU⟧"
    assert doc[2].ent_iob_ == ("" if partial else "O")
