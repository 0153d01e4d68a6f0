"""Reading users' files. The Office and PDF files were saved by LibreOffice: see fixtures/make.py."""

import os
import shutil
import zipfile

import pypdfium2
import pytest
import xlsxwriter
from fixtures.pipelines import FIXTURES, REPORT, WORKSHEET

from spacy_domain_ner import InputError
from spacy_domain_ner.documents import read_passages


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_passages(tmp_path / name))

    return read


def placed(passages):
    return [(passage.location, passage.text) for passage in passages]


def statements(passages):
    return [(passage.cell.role, passage.text) for passage in passages if passage.cell]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("name", "form"), [("a.txt", "{}"), ("a.md", "{}"), ("a.csv", "{},1"), ("a.jsonl", '{{"text": "{}"}}')]
)
def test_encodings_and_line_ends_make_no_difference(read, encoding, newline, name, form):
    texts = ["1.生产分离器液位过高", "Ｆ７机架"]
    content = newline.join(map(form.format, texts)).encode(encoding)
    assert [passage.text for passage in read(name, content)] == texts


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
@pytest.mark.parametrize(
    "text", ["3.上游来气量过大", "F1～F", "单击 `ACK`", "在实验室φ450mm二辊可逆热轧机上完成了两阶段控轧试验。"]
)
def test_a_short_file_is_not_taken_for_another_encoding(read, text, encoding):
    assert placed(read("a.txt", text.encode(encoding))) == [("line 1", text)]


def test_lines_keep_their_numbers_and_blanks(read):
    assert placed(read("a.txt", "\n\u3000\u3000更换  离心泵\n \n阀门")) == [
        ("line 2", "\u3000\u3000更换  离心泵"),
        ("line 4", "阀门"),
    ]
    assert read("empty.txt", "") == []


def test_long_text_is_cut_at_sentence_ends_and_nothing_is_lost(read):
    text = "分离器的法兰漏水。" * 3000 + "0" * 25_000
    passages = read("a.txt", text)
    assert "".join(passage.text for passage in passages) == text
    assert max(len(passage.text) for passage in passages) <= 10_000
    assert passages[0].text.endswith("。") and passages[1].location == "line 1, from character 10000"


def test_word_paragraphs_and_tables_come_in_order():
    passages = placed(read_passages(REPORT))
    at = passages.index(("paragraph 5", "二、伤亡和损失"))
    assert passages[at + 4] == ("table 1!B2", "2人死亡，3人重伤，5人轻伤")
    assert passages[at + 7] == ("paragraph 6", "三、事故原因")


def test_word_is_read_as_it_shows():
    passages = list(read_passages(FIXTURES / "edited.docx"))
    assert passages[0].text == "更换回流泵的叶轮"
    assert statements(passages) == [("deviation", "压力高"), ("cause", "出口阀关闭"), ("cause", "过滤器堵塞")]
    assert placed(passages)[-2:] == [("table 2!A1", "外层"), ("table 3!A1", "内层")]


@pytest.mark.parametrize("name", ["report.txt", "report.pdf"])
def test_a_report_has_the_same_text_in_each_format(name):
    def squeezed(path):
        return "".join("".join(passage.text for passage in read_passages(path)).split())

    assert squeezed(FIXTURES / name) == squeezed(REPORT)


def test_pdf_names_are_whole_across_lines_columns_and_pages():
    assert placed(read_passages(FIXTURES / "two-columns.pdf")) == [
        ("page 1", "检修记录"),
        ("pages 1-3", "检修人员更换了轻质油水分离器的法兰，" * 60 + "工作结束。"),
        ("page 3", "备件清单"),
        ("page 3", "回流泵"),
        ("page 3", "安全阀"),
    ]


def test_cells_keep_their_addresses_and_dates_are_text():
    assert placed(read_passages(FIXTURES / "register.xlsx"))[3:5] == [("台账!B3", "2020-03-05"), ("台账!C3", "09:30")]


def test_numbers_are_skipped_but_dotted_dates_are_not(read):
    assert placed(read("a.csv", '1,-2.5,"1,200",30%,2020.03.05')) == [("E1", "2020.03.05")]


def test_a_null_text_is_an_empty_one(read):
    assert placed(read("a.jsonl", '{"text": null}\n{"text": "泵"}')) == [("line 2", "泵")]


def test_a_worksheet_as_people_make_it():
    cells = [(p.location, p.cell.role, p.text, list(p.cell.rows)) for p in read_passages(WORKSHEET) if p.cell]
    assert cells[:5] == [
        ("节点1!A2", "node", "节点1：预精馏塔进料", list(range(1, 10))),
        ("节点1!B5", "deviation", "进料流量过低", [4, 5]),
        ("节点1!C5", "cause", "进料泵P-101A故障停运", [4]),
        ("节点1!D5", "consequence", "预精馏塔T-101液位下降，再沸器E-102干烧", [4]),
        ("节点1!E5", "safeguard", "备用泵P-101B可自动启动", [4]),
    ]
    assert ("节点2!B2", "node", "预精馏塔塔顶与回流", list(range(1, 7))) in cells
    assert ("节点2!E4", "safeguard", "塔顶设有安全阀PSV-102", [3, 4]) in cells
    assert not {"无", "/"} & {cell[2] for cell in cells}


@pytest.mark.parametrize(("name", "nodes"), [("xls", 2), ("docx", 2), ("csv", 1), ("tsv", 1)])
def test_a_worksheet_says_the_same_in_each_format(name, nodes):
    expected = statements(p for p in read_passages(WORKSHEET) if nodes == 2 or p.location.startswith("节点1"))
    found = statements(read_passages(FIXTURES / f"worksheet.{name}"))
    assert [(role, text.removeprefix("节点2：")) for role, text in found] == expected


@pytest.mark.parametrize(
    "header",
    [
        "偏差,原因,后果,保护措施,建议",
        "偏 离,可能的原因,导致的后果,现有安全措施,建议措施",
        '"偏差\nDeviation",原因分析,后果（最坏）,3.已有保护措施,建议的措施',
        "偏差/偏离,原因,后果,保护措施／安全措施,建议/行动",
        "Deviation,Causes,Consequences,Safeguards,Recommendations",
        "偏差,事故情景,,对策,\n,原因,后果,安全措施,建议",
    ],
)
@pytest.mark.parametrize("delimiter", ",;\t")
def test_the_usual_headings(read, header, delimiter):
    passages = read("a.csv", f"某装置 分析表\n\n{header}\n甲,乙,丙,丁,戊\n记录人：王,,,,".replace(",", delimiter))
    roles = ["deviation", "cause", "consequence", "safeguard", "recommendation"]
    assert statements(passages) == list(zip(roles, "甲乙丙丁戊", strict=True))


def test_other_tables_are_not_worksheets(read):
    assert statements(read("a.csv", "日期,原因,后果,建议\n昨天,超速,侧翻,限速")) == []


def test_a_parameter_and_a_guideword_make_a_deviation(read):
    passages = read("a.csv", "参数,引导词,原因\n流量,无,甲\n,过大,乙")
    assert [text for role, text in statements(passages) if role == "deviation"] == ["无流量", "流量过大"]


@pytest.mark.parametrize(
    ("cell", "items"),
    [
        ("1.泵停 2.阀关", ["泵停", "阀关"]),
        ("1、泵停；2、阀关。", ["泵停", "阀关"]),
        ("（1）泵停\n（3）阀关", ["泵停", "阀关"]),
        ("①泵停②阀关", ["泵停", "阀关"]),
        ("2.1 泵停\n2.2 阀关", ["泵停", "阀关"]),
        ("1.1泵停\n2.1阀关", ["泵停", "阀关"]),
        ("1.1泵停；1.2阀关", ["泵停", "阀关"]),
        ("1.5兆帕蒸汽中断", ["1.5兆帕蒸汽中断"]),
        ("- 泵停\n- 阀关", ["泵停", "阀关"]),
        ("1.2号泵停\n2.3号阀关", ["2号泵停", "3号阀关"]),
        ("1.压力达到 2.5MPa", ["压力达到 2.5MPa"]),
        ("1.5 MPa蒸汽中断", ["1.5 MPa蒸汽中断"]),
        ("1、2号泵都停", ["1、2号泵都停"]),
        ("泵停，见 2、3 条", ["泵停，见 2、3 条"]),
    ],
)
def test_numbered_items(read, cell, items):
    assert [text for _, text in statements(read("a.csv", f'偏差,原因\n,"{cell}"'))] == items


def test_folders(tmp_path):
    for name in ["b.TXT", "sub/a.md", "photo.jpg", "~$b.docx", ".git/c.txt"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    assert [passage.text for passage in read_passages([tmp_path, tmp_path / "b.TXT"])] == ["b.TXT", "sub/a.md"]
    (tmp_path / "empty").mkdir()
    with pytest.raises(InputError, match="holds no documents"):
        list(read_passages(tmp_path / "empty"))


def test_a_renamed_file_is_read_by_its_content(read):
    assert placed(read("a.doc", REPORT.read_bytes())) == placed(read_passages(REPORT))
    with pytest.raises(InputError, match="Save it as .docx"):
        read("a.docx", (FIXTURES / "old.doc").read_bytes())


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("scanned.pdf", "scanned.*OCR"),
        ("encrypted.pdf", "encrypted"),
        ("encrypted.xlsx", "encrypted"),
        ("old.doc", "Save it as .docx"),
        ("missing.txt", "No such file"),
        ("make.py", "no known format"),
    ],
)
def test_a_file_that_fails_is_named_with_its_cause(name, cause):
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        list(read_passages(FIXTURES / name))


@pytest.mark.parametrize("path", [REPORT, WORKSHEET, FIXTURES / "worksheet.xls", FIXTURES / "report.pdf"])
@pytest.mark.parametrize(("kept", "cause"), [(0, "is empty"), (600, "is corrupt")])
def test_a_truncated_file_is_named(read, path, kept, cause):
    with pytest.raises(InputError, match=cause):
        read(path.name, path.read_bytes()[:kept])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"text": "泵"}\n{"text": ', "line 2: not JSON"),
        ("a.jsonl", '{"body": "泵"}', 'line 1: there is no "text"'),
        ("a.csv", '泵\n"阀\n罐', "row 2: a quotation mark"),
        ("a.txt", bytes(range(128, 256)) + b"\xff", "not text"),
    ],
)
def test_bad_text_is_named(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)


def test_a_partly_scanned_pdf_gives_its_text_and_names_the_rest(tmp_path):
    document = pypdfium2.PdfDocument(FIXTURES / "report.pdf")
    document.import_pages(pypdfium2.PdfDocument(FIXTURES / "scanned.pdf"))
    document.save(tmp_path / "a.pdf")
    errors = []
    assert placed(read_passages(tmp_path, on_error=errors.append)) == placed(read_passages(FIXTURES / "report.pdf"))
    assert "without its scanned pages (2)" in str(*errors)


def test_limits_of_size(tmp_path):
    (tmp_path / "large.txt").touch()
    os.truncate(tmp_path / "large.txt", 200_000_001)
    with zipfile.ZipFile(shutil.copy(REPORT, tmp_path / "packed.docx"), "a") as archive:
        archive.writestr("filler", "0")
        archive.getinfo("filler").file_size = 600_000_000
    for name, corner in [("sparse.xlsx", "XFD1048576"), ("wide.xlsx", "XFD1300")]:
        with xlsxwriter.Workbook(tmp_path / name) as workbook:
            workbook.add_worksheet().write(corner, "泵")
            workbook.worksheets()[0].write("A1300" if name == "wide.xlsx" else "A1", "泵")
    errors = []
    assert list(read_passages(tmp_path, on_error=errors.append)) == []
    assert [str(error).split("limit of ")[1].split(".")[0] for error in errors] == [
        "200 MB",
        "500 MB unpacked",
        *["20,000,000 cells a sheet"] * 2,
    ]
