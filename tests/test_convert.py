"""The convert command."""

import json

import pytest
from typer.testing import CliRunner

from spacy_domain_ner.cli.main import app
from spacy_domain_ner.corpus.formats import FORMATS

RECORD = {
    "text": "😀更换离心泵",
    "spans": [{"start": 3, "end": 6, "label": "EQU", "text": "离心泵"}],
    "source": "a.xlsx",
}


def convert(*arguments):
    return CliRunner().invoke(app, ["convert", *map(str, arguments)])


@pytest.fixture
def labelled(tmp_path):
    (tmp_path / "in.jsonl").write_text(json.dumps(RECORD))
    return tmp_path / "in.jsonl"


@pytest.mark.parametrize("format", FORMATS)
def test_other_fields_survive_or_are_reported(labelled, tmp_path, caplog, format):
    assert "1 records with 1 entities" in convert(labelled, tmp_path / "between", "--to", format).stderr
    assert convert(tmp_path / "between", tmp_path / "back.jsonl").exit_code == 0
    holds_fields = format in ("jsonl", "spacy", "cluener", "doccano", "label-studio")
    expected = RECORD if holds_fields else {"text": RECORD["text"], "spans": RECORD["spans"]}
    assert json.loads((tmp_path / "back.jsonl").read_bytes()) == expected
    assert ('field "source" has no place' in caplog.text) != holds_fields


def test_the_input_is_never_overwritten(labelled):
    outcome = convert(labelled, labelled, "--to", "cluener")
    assert (outcome.exit_code, json.loads(labelled.read_bytes())) == (2, RECORD)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("out.csv", [], "Cannot tell a format"),
        ("out.jsonl", ["--to", "brat"], "no format called 'brat'"),
        ("out.jsonl", ["--labels", "MAT, ORG"], "line 1: unknown label EQU"),
        ("out.jsonl", ["--offsets", "bytes"], "cannot count 'bytes'"),
    ],
)
def test_an_error_leaves_the_earlier_output(labelled, tmp_path, name, options, message):
    (tmp_path / name).write_text("earlier")
    outcome = convert(labelled, tmp_path / name, *options)
    assert (outcome.exit_code, (tmp_path / name).read_text()) == (2, "earlier")
    assert message in outcome.stderr


def test_offsets_names_the_counting(tmp_path):
    (tmp_path / "in.jsonl").write_text(json.dumps({"text": "😀泵漏油", "label": [[2, 3, "EQU"]]}))
    convert(tmp_path / "in.jsonl", tmp_path / "out.txt", "--offsets", "utf-16")
    assert (tmp_path / "out.txt").read_text("utf-8") == "😀⟦泵|EQU⟧漏油\n"
