"""Choosing passages to label, and the suggest command."""

import json
from xml.etree import ElementTree

import pytest
import spacy
from fixtures.pipelines import WORKSHEET, json_lines, run
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_domain_ner import InputError, load
from spacy_domain_ner.corpus.formats import read_labelled
from spacy_domain_ner.corpus.markup import parse_markup
from spacy_domain_ner.suggestion import choose_passages


@pytest.fixture(scope="module")
def hazop():
    return load("hazop")


@pytest.fixture
def doubting(hazop, monkeypatch):
    """A pipeline that is unsure of 汽提塔 and sure of 分离器, whatever its weights."""

    def find(texts, threshold):
        names = {"汽提塔": 0.1, "分离器": 0.99}
        found = ([(t.index(n), t.index(n) + 3, "EQU", c) for n, c in names.items() if n in t] for t in texts)
        return [[span for span in spans if span[3] >= threshold] for spans in found]

    monkeypatch.setattr(hazop.get_pipe("ner"), "find", find)
    return hazop


def test_doubted_passages_come_first(doubting):
    assert choose_passages(doubting, ["检查分离器", "今日无异常", "清洗汽提塔"], 1) == [2]


def test_a_near_copy_gives_way_to_something_new(doubting):
    texts = ["1号汽提塔液位高", "2号汽提塔液位高", "3号汽提塔液位高", "4号汽提塔液位高", "更换润滑油后试运转正常无异响"]
    assert 4 in choose_passages(doubting, texts, 3)


def test_what_is_labelled_counts_as_covered(doubting):
    texts = ["汽提塔液位偏高", "更换润滑油之后"]
    assert choose_passages(doubting, texts, 1) == [0]
    assert choose_passages(doubting, texts, 1, [f"汽提塔液位偏高{n}次" for n in range(3)]) == [1]


def test_blanks_repeats_and_labelled_texts_are_never_chosen(hazop):
    texts = ["", " \n", "😀", "泵P1漏油", "泵Ｐ１ 漏油", "阀门内漏", "法兰松动"]
    assert sorted(choose_passages(hazop, texts, 10, labelled=["阀门内漏"])) == [3, 6]
    assert choose_passages(hazop, [], 10) == []
    with pytest.raises(InputError, match="at least 1"):
        choose_passages(hazop, texts, 0)


def test_any_pipeline_gives_varied_passages():
    chosen = choose_passages(spacy.blank("zh"), ["冷却泵漏水1", "冷却泵漏水2", "阀门已经关闭"], 2)
    assert sorted(chosen) == [0, 2]


@settings(max_examples=30, derandomize=True, deadline=None, database=None)
@given(st.lists(st.text("泵阀漏油12。 😀", max_size=8), max_size=12), st.integers(1, 12))
def test_a_smaller_choice_is_the_start_of_a_larger(hazop, texts, n):
    everything = choose_passages(hazop, texts, 100)
    plain = [text.replace(" ", "").replace("😀", "") for text in texts]
    assert sorted(plain[index] for index in everything) == sorted(set(plain) - {""})
    assert choose_passages(hazop, texts, n) == everything[:n]


def suggested(tmp_path, text, *options):
    (tmp_path / "in.jsonl").write_text(json.dumps({"text": text}))
    assert run("suggest", tmp_path / "in.jsonl", "-o", tmp_path / "out.json", *options).exit_code == 0
    return json.loads((tmp_path / "out.json").read_bytes())


def test_label_studio_gets_predictions_and_a_config(tmp_path):
    [task] = suggested(tmp_path, "😀检查\r\n法兰", "--labels", 'TAG, <a"&>')
    assert task["data"] == {"text": "😀检查\n法兰", "source": (tmp_path / "in.jsonl").as_posix(), "location": "line 1"}
    [region] = task["predictions"][0]["result"]
    assert (region["value"], region["score"]) == ({"start": 4, "end": 6, "text": "法兰", "labels": ["EQU"]}, 0.5)
    config = ElementTree.parse(tmp_path / "out.config.xml")
    assert [label.get("value") for label in config.iter("Label")] == ["EQU", "MAT", "TAG", '<a"&>']
    assert config.find("Labels").attrib == {"name": region["from_name"], "toName": region["to_name"]}


def test_doccano_gets_labels_that_read_back(tmp_path):
    (tmp_path / "in.txt").write_text("😀分离器进甲醇", "utf-8")
    run("suggest", tmp_path / "in.txt", "-o", tmp_path / "out.jsonl")
    assert json_lines((tmp_path / "out.jsonl").read_text("utf-8"))[0]["label"] == [[2, 5, "EQU"], [6, 8, "MAT"]]
    assert read_labelled(tmp_path / "out.jsonl") == [parse_markup("😀⟦分离器|EQU⟧进⟦甲醇|MAT⟧")]
    assert [label["text"] for label in json.loads((tmp_path / "out.labels.json").read_bytes())] == ["EQU", "MAT"]


def test_long_passages_are_cut_at_sentence_ends(tmp_path):
    first, second = "分离器液位偏高，已经通知现场。", "回流泵机械密封泄漏，需要停泵。"
    tasks = suggested(tmp_path, first + second, "--max-length", 25)
    assert {t["data"]["text"]: t["data"]["location"] for t in tasks} == {
        first: "line 1",
        second: "line 1, from character 16",
    }


def test_a_second_round_offers_other_passages(tmp_path):
    for name, options in [("first.jsonl", []), ("second.jsonl", ["--labelled", tmp_path / "first.jsonl"])]:
        run("suggest", WORKSHEET, "-n", 5, "-o", tmp_path / name, *options)
    texts = {record.text for name in ("first.jsonl", "second.jsonl") for record in read_labelled(tmp_path / name)}
    assert len(texts) == 10


def test_a_bad_file_is_named_and_the_rest_are_used(tmp_path):
    outcome = run("suggest", tmp_path / "none.txt", WORKSHEET, "-n", 3, "-o", tmp_path / "out.json")
    assert (outcome.exit_code, len(json.loads((tmp_path / "out.json").read_bytes()))) == (1, 3)
    assert "none.txt" in outcome.stderr


@pytest.mark.parametrize(
    ("text", "output", "message"),
    [
        ("泵", "in.jsonl", "also an input"),
        ("泵", "out.csv", "End it with .json"),
        (" ", "out.json", "no unlabelled text"),
    ],
)
def test_nothing_is_written_after_an_error(tmp_path, text, output, message):
    (tmp_path / "in.jsonl").write_text(content := json.dumps({"text": text}))
    outcome = run("suggest", tmp_path / "in.jsonl", "-o", tmp_path / output)
    assert (outcome.exit_code, [path.read_text() for path in tmp_path.iterdir()]) == (2, [content])
    assert message in outcome.stderr
