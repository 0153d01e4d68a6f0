"""`spacy-domain-ner train`."""

import pytest
import spacy
from conftest import EQUIPMENT, MATERIALS, entities, toy_lines
from typer.testing import CliRunner

import spacy_domain_ner
from spacy_domain_ner.cli.main import app
from spacy_domain_ner.corpus.markup import parse_markup
from spacy_domain_ner.training.export import trainable_pipeline

TEXT, FOUND = "甲醇进入离心泵", [(0, 2, "MAT"), (4, 7, "EQU")]


def train(*arguments):
    return CliRunner().invoke(app, ["train", *map(str, arguments)])


def write(path, lines):
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


@pytest.fixture
def raw(tmp_path):
    return write(tmp_path / "raw.txt", (parse_markup(line).text for line in toy_lines(200, seed=2)))


@pytest.mark.parametrize("model", ["small", "elmo-dcnn", "bert-bilstm"])
def test_one_command_leaves_a_pipeline_its_config_and_its_scores(tmp_path, workspace, model):
    data, steps = write(tmp_path / "data.txt", toy_lines(200)), 200 if "bert" in model else 40
    result = train(data, "-o", tmp_path / "mine", "--model", model, "--steps", steps, "--bert", workspace / "bert")
    assert result.exit_code == 0, result.output
    nlp = spacy.load(tmp_path / "mine")
    assert entities(nlp(TEXT)) == FOUND
    assert f"F1 {100 * nlp.meta['performance']['ents_f']:.1f}" in result.output
    assert spacy.util.load_config(tmp_path / "mine" / "training.cfg")["training"]["max_steps"] == steps
    assert (tmp_path / "mine-evaluation.html").is_file()


def test_a_shipped_model_becomes_trainable_without_changing():
    shipped, text = spacy_domain_ner.load("hazop"), "回流泵P-101A机械密封泄漏，甲醇遇明火燃烧。"
    before, after = (nlp.get_pipe("ner").find([text])[0] for nlp in (shipped, trainable_pipeline(shipped)))
    assert [entity[:3] for entity in after] == [entity[:3] for entity in before]
    assert [entity[3] for entity in after] == pytest.approx([entity[3] for entity in before], abs=0.05)


@pytest.mark.parametrize("label", ["PER", "MAT"])
def test_a_base_keeps_the_labels_that_the_data_leaves_out(tmp_path, label):
    lines = [f"⟦{'王李'[i % 2]}工|{label}⟧检查{name}" for i, name in enumerate(EQUIPMENT * 6)]
    result = train(write(tmp_path / "data.txt", lines), "-o", tmp_path / "mine", "--base", "hazop", "--steps", 120)
    assert result.exit_code == 0, result.output
    nlp = spacy.load(tmp_path / "mine")
    assert entities(nlp("王工检查离心泵")) == [(0, 2, label), (4, 7, "EQU")]
    assert nlp.pipe_names == spacy_domain_ner.load("hazop").pipe_names


def test_terms_teach_names_that_are_not_listed(tmp_path):
    names = [first + second for first in ("离心", "回流", "进料", "冷却", "增压", "计量") for second in "泵阀罐塔"]
    raw = write(tmp_path / "raw.txt", (f"{verb}{name}后记录" for name in names for verb in ("检查", "更换", "清洗")))
    terms = write(tmp_path / "terms.txt", [name for i, name in enumerate(names) if (i + i // 4) % 2])
    result = train("--raw", raw, "--terms", terms, "--terms-label", "EQU", "-o", tmp_path / "mine", "--steps", 60)
    assert result.exit_code == 0, result.output
    docs = spacy.load(tmp_path / "mine").pipe(f"检查{name}后记录" for name in names)
    assert sum(entities(doc) == [(2, 5, "EQU")] for doc in docs) >= 22


def test_a_teacher_labels_raw_text(tmp_path, trained, raw):
    result = train("--raw", raw, "--teacher", trained("bert_bilstm"), "-o", tmp_path / "mine", "--steps", 60)
    assert result.exit_code == 0, result.output
    assert entities(spacy.load(tmp_path / "mine")(TEXT)) == FOUND


@pytest.mark.parametrize("with_raw", [False, True])
def test_a_base_keeps_its_labels_when_the_data_holds_none_of_their_names(tmp_path, raw, with_raw):
    data = write(tmp_path / "data.txt", [f"⟦{name}|PER⟧当班" for name in ("王工", "李工", "张工")])
    options = ["--base", "hazop", "--bert", tmp_path / "absent", "--test", data, "--steps", 120] + [
        "--raw",
        raw,
    ] * with_raw
    result = train(data, "-o", tmp_path / "mine", *options)
    assert result.exit_code == 0, result.output
    nlp = spacy.load(tmp_path / "mine")
    assert entities(nlp(TEXT)) == FOUND
    assert entities(nlp("王工当班")) == [(0, 2, "PER")]


def test_wrong_requests_are_refused_and_nothing_is_lost(tmp_path, raw):
    data, terms = write(tmp_path / "data.txt", toy_lines(20)), write(tmp_path / "terms.txt", ["丙烯\tMAT"])
    (tmp_path / "notes").mkdir()
    kept = write(tmp_path / "notes" / "kept.txt", MATERIALS)
    for arguments, message in [
        ([data, "-o", tmp_path], "would be replaced"),
        ([data, "-o", tmp_path / "notes"], "did not make it"),
        ([data, "-o", tmp_path / "new", "--base", "hazop", "--model", "small"], "either --model or --base"),
        (["--raw", raw, "-o", tmp_path / "new"], "no entities to learn from"),
        (["--raw", raw, "--terms", terms, "-o", tmp_path / "new"], "None of the terms"),
    ]:
        result = train(*arguments)
        assert (result.exit_code, message in result.output) == (2, True), result.output
    assert kept.is_file()
    assert not (tmp_path / "new").exists()
