"""The extract command, and the functions behind it."""

import re
import shutil
import sys

import pytest
from fixtures.pipelines import FIXTURES, REPORT, SAMPLES, WORKSHEET, json_lines, pipeline, run
from typer.testing import CliRunner

from spacy_domain_ner.cli.main import app
from spacy_domain_ner.extraction import extract
from spacy_domain_ner.reports.terminal import print_table


def names(outcome):
    return [span["text"] for line in json_lines(outcome.stdout) for span in line["spans"]]


def test_one_passage():
    outcome = run("extract", "--text", "😀分离器的法兰")
    assert outcome.exit_code == 0
    assert json_lines(outcome.stdout)[0]["spans"] == [
        {"start": 1, "end": 4, "label": "EQU", "text": "分离器"},
        {"start": 5, "end": 7, "label": "EQU", "text": "法兰", "confidence": 0.5, "value": {"name": "法兰"}},
    ]


def test_passages_keep_their_places():
    line = next(line for line in json_lines(run("extract", WORKSHEET).stdout) if line["location"] == "节点1!C5")
    assert (line["text"], line["source"], line["role"]) == ("进料泵P-101A故障停运", WORKSHEET.as_posix(), "cause")


def test_output_can_be_read_again():
    first = run("extract", WORKSHEET)
    assert names(run("extract", "--stdin-format", "jsonl", stdin=first.stdout)) == names(first)


def test_standard_input():
    assert names(run("extract", stdin="分离器故障".encode("gbk"))) == ["分离器"]
    assert names(run("extract", "-", stdin=WORKSHEET.read_bytes())) == names(run("extract", WORKSHEET))


def test_a_broken_surrogate_does_no_harm():
    assert names(run("extract", "--stdin-format", "jsonl", stdin=r'{"text": "\ud83d分离器"}'.encode())) == ["分离器"]


def test_min_confidence():
    assert names(run("extract", "--text", "分离器的法兰", "--min-confidence", "0.6")) == ["分离器"]


def test_own_terms(tmp_path):
    (tmp_path / "a.txt").write_text("盘根\n分离器液位计\n导热油\tMAT\n", encoding="gbk")
    arguments = ["--text", "盘根漏导热油，分离器液位计失灵", "--terms", tmp_path / "a.txt"]
    outcome = run("extract", *arguments, "--terms-label", "EQU", "--min-confidence", "1")
    assert [(span["text"], span["label"]) for span in json_lines(outcome.stdout)[0]["spans"]][:2] == [
        ("盘根", "EQU"),
        ("导热油", "MAT"),
    ]
    assert "盘根 has no label" in run("extract", *arguments).stderr


def test_other_files_get_done_when_some_fail(tmp_path):
    for file in (FIXTURES / "old.doc", FIXTURES / "scanned.pdf", WORKSHEET):
        shutil.copy(file, tmp_path)
    outcome = run("extract", tmp_path)
    assert outcome.exit_code == 1
    assert names(outcome) == names(run("extract", WORKSHEET))
    assert all(part in outcome.stderr for part in ("old.doc", "scanned.pdf", "2 of 3 files failed"))


def test_an_earlier_output_stays_when_every_file_fails(tmp_path):
    (output := tmp_path / "a.csv").write_text("good")
    assert run("extract", FIXTURES / "old.doc", "-o", output).exit_code == 2
    assert output.read_text() == "good"


@pytest.mark.parametrize("given", ["a.xlsx", ".", "link.xlsx"])
def test_no_output_overwrites_an_input(tmp_path, given):
    shutil.copy(WORKSHEET, tmp_path / "a.xlsx")
    (tmp_path / "link.xlsx").hardlink_to(tmp_path / "a.xlsx")
    outcome = run("extract", tmp_path / given, "-o", tmp_path / "a.xlsx")
    assert outcome.exit_code == 2 and "also an input" in outcome.stderr
    assert (tmp_path / "a.xlsx").read_bytes() == WORKSHEET.read_bytes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([REPORT, "-o", "a.pdf"], "End it with .jsonl"),
        ([REPORT, "-o", REPORT / "a.csv"], "Cannot write"),
        ([REPORT, "--ray", "cluster"], "not a Ray cluster's host:port"),
        ([REPORT, "--text", "泵"], "not both"),
        ([REPORT, "--pipeline", "nothing"], "No pipeline called"),
    ],
)
def test_wrong_arguments(arguments, message):
    outcome = run("extract", *arguments)
    assert outcome.exit_code == 2 and message in outcome.stderr


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    outcome = run("extract", REPORT, "--ray", "auto")
    assert outcome.exit_code == 2 and "[ray] extra" in outcome.stderr


def test_several_processes_give_the_same_results(tmp_path):
    (tmp_path / "long.txt").write_text("".join(f"第{n}次检查分离器的法兰。" for n in range(9000)), encoding="utf-8")
    alone = list(extract([tmp_path, SAMPLES], pipeline("hazop")))
    assert list(extract([tmp_path, SAMPLES], pipeline("hazop"), processes=2)) == alone
    assert sum(span.text == "分离器" for result in alone for span in result.spans) == 9000


def test_the_progress_bar(capsys):
    list(extract(SAMPLES, pipeline("hazop"), progress=True))
    assert "%|" in capsys.readouterr().err


def test_the_table_for_terminals(capsys, tmp_path):
    (tmp_path / "a.txt").write_text("分离器故障", encoding="utf-8")
    results = [r._replace(passage=r.passage._replace(source="[red]\x1b")) for r in extract(tmp_path, pipeline("hazop"))]
    print_table(results)
    assert " ".join(capsys.readouterr().out.split()) == "entity label source location 分离器 EQU [red] line 1"


def test_the_python_example_in_the_docs(tmp_path, monkeypatch, capsys):
    shutil.copytree(SAMPLES, tmp_path / "samples")
    monkeypatch.chdir(tmp_path)
    page = (SAMPLES.parent / "docs" / "extract.md").read_text(encoding="utf-8")
    exec(re.search("```python\n(.*?)```", page, re.DOTALL)[1], {})
    assert "('P-101A', 'EQU')" in capsys.readouterr().out and (tmp_path / "found.xlsx").is_file()


def test_help():
    assert "--min-confidence" in CliRunner().invoke(app, ["extract", "--help"], env={"COLUMNS": "200"}).stdout
