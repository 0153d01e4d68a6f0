"""Each output format, read back as its users' programs would."""

import csv
import json
import re

import openpyxl
import pytest
from fixtures.pipelines import FIXTURES, REPORT, WORKSHEET, marked, run
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_domain_ner.documents import Mention
from spacy_domain_ner.reports import workbook, write_results

RISKY = ["=1+1", "+1+1", "@SUM(1)", "{=1}", "<r>泵</r>", "</script><script>泵", "<!--泵", "http://localhost/"]


def sheets(path):
    tables = {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(path)}
    return {name: [dict(zip(head, row, strict=True)) for row in rows] for name, (head, *rows) in tables.items()}


@pytest.fixture
def accidents(tmp_path):
    def accidents(*arguments, stdin=None):
        outcome = run("extract", *arguments, "-o", tmp_path / "a.xlsx", domain="accident", stdin=stdin)
        assert outcome.exit_code == 0
        return sheets(tmp_path / "a.xlsx")["Accidents"]

    return accidents


def test_mentions_and_inventory(tmp_path):
    run("extract", WORKSHEET, "-o", tmp_path / "a.xlsx")
    found = sheets(tmp_path / "a.xlsx")
    assert list(found) == ["Mentions", "Inventory"]
    mention = next(row for row in found["Mentions"] if row["entity"] == "法兰")
    assert (mention["confidence"], mention["location"], mention["start"]) == (0.5, "节点1!D9", 0)
    pump = next(row for row in found["Inventory"] if row["entity"] == "P-101A")
    assert (pump["mentions"], pump["spellings"]) == (3, "P-101A; P101A; Ｐ１０１Ａ")
    assert re.findall(r"节点1!(\w+)", pump["places"]) == ["C5", "D6", "C9"]


def test_a_report_is_one_accident(accidents):
    (row,) = accidents(REPORT)
    assert list(row.values())[:9] == [
        *("2021-06-18", "15:20", "山东省淄博市临淄区", "液氨", "泄漏; 侧翻", "疲劳驾驶; 车速过快; 安全管理不到位"),
        *(2, 8, 2_865_000),
    ]


def test_each_row_of_a_register_is_one_accident(accidents):
    rows = accidents(FIXTURES / "register.xlsx")
    assert [(row["date"], row["time"], row["chemicals"], row["deaths"], row["injuries"]) for row in rows] == [
        ("2020-03-05", "09:30", "甲醇", 1, None),
        ("2022-11-02", "17:07", "液化石油气", None, 4),
    ]


def test_several_accidents_in_one_text(accidents):
    briefs = "液氨泄漏。\n汽油爆炸。"
    assert len(accidents(stdin=briefs)) == 1
    assert len(accidents("--accident-per", "passage", stdin=briefs)) == 2
    assert len(accidents(stdin="案例1\n液氨泄漏。\n五、教训\n液氯\n【案例二】\n汽油爆炸。")) == 2
    assert len(accidents(FIXTURES / "register.xlsx", "--accident-per", "file")) == 1


@pytest.mark.parametrize(
    ("text", "deaths", "injuries"),
    [
        ("爆炸致2人死亡。事故共造成2人死亡。", 2, None),
        ("爆炸致2人死亡（其中1人当场死亡），4人受伤。", 2, 4),
        ("爆炸致4人受伤，其中3人重伤。", None, 4),
        ("爆炸致3人重伤。另有5人轻伤。", None, 8),
        ("爆炸致3死5伤", 3, 5),
        ("爆炸，无人员伤亡", 0, 0),
    ],
)
def test_casualties_are_counted_once(accidents, text, deaths, injuries):
    (row,) = accidents("--text", text)
    assert (row["deaths"], row["injuries"]) == (deaths, injuries)


def test_a_full_sheet_carries_on_in_another(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "_MAX_ROW", 2)
    write_results([marked("⟦泵|EQU⟧" * 3)], tmp_path / "a.xlsx")
    assert {name: len(rows) for name, rows in sheets(tmp_path / "a.xlsx").items()} == {
        "Mentions": 2,
        "Mentions 2": 1,
        "Inventory": 1,
    }


def test_text_stays_text_in_a_workbook(tmp_path):
    write_results([marked(f"⟦{text}|EQU⟧") for text in RISKY], tmp_path / "a.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "a.xlsx")["Mentions"]["A"][1:]
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in cells] == [(text, "s", None) for text in RISKY]


def test_csv_for_excel(tmp_path):
    write_results([marked('=⟦泵|EQU⟧,"停"'), marked("⟦-10号柴油|MAT⟧")], tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    rows = csv.DictReader((tmp_path / "a.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [(row["entity"], row["context"]) for row in rows] == [("泵", '\'=泵,"停"'), ("'-10号柴油", "'-10号柴油")]


def test_the_page_holds_text_as_data_and_loads_nothing(tmp_path):
    write_results([marked(f"⟦{text}|EQU⟧") for text in RISKY], tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert page.count("<script") == page.count("</script") == 2 and "<!--" not in page
    assert "default-src 'none'" in page and not re.search(r"\b(src|href)=", page)
    data = json.loads(re.search('type="application/json">(.*?)</script>', page)[1])
    assert [passage[0] for passage in data["passages"]] == RISKY


def test_docbin(tmp_path):
    spans = [Mention(1, 5, "EQU", "甲醇储罐", 0.9, {"name": "罐"})]
    result = marked(" 甲醇储罐  漏")._replace(spans=spans, nested=[Mention(1, 3, "MAT", "甲醇", 0.8)])
    write_results([result], tmp_path / "a.spacy")
    (doc,) = DocBin().from_disk(tmp_path / "a.spacy").get_docs(Vocab())
    assert (doc.text, doc.user_data["location"]) == (" 甲醇储罐  漏", "line 1")
    assert [(span.text, span._.confidence, span._.value) for span in (*doc.ents, *doc.spans["nested"])] == [
        ("甲醇储罐", 0.9, {"name": "罐"}),
        ("甲醇", 0.8, None),
    ]


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".xlsx", ".html", ".spacy"])
def test_an_interrupted_run_leaves_the_earlier_file(tmp_path, suffix):
    def interrupted():
        yield marked("⟦泵|EQU⟧")
        raise KeyboardInterrupt

    write_results([], path := tmp_path / f"a{suffix}")
    earlier = path.read_bytes()
    with pytest.raises(KeyboardInterrupt):
        write_results(interrupted(), path)
    assert path.read_bytes() == earlier and list(tmp_path.iterdir()) == [path]
