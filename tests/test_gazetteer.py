import random
import time

import pytest
import spacy
import xlsxwriter
from accident_helpers import assemble, blank, marked, rules, values, with_model

from spacy_domain_ner import InputError
from spacy_domain_ner.rules import DATA

REGISTER = [["序号", "设备位号", "设备名称", "规格"], [1, "P-101A", "回流泵", "50m3/h"], [2, "V201", "苯储罐", ""]]


def write_workbook(path, *sheets):
    with xlsxwriter.Workbook(path) as workbook:
        for rows in sheets:
            sheet = workbook.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return path


def listed(path, label="EQU", **options):
    nlp = blank()
    nlp.add_pipe("gazetteer").add_list(path, label, **options)
    return nlp


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("苯胺和苯泄漏", "苯胺/CHEM 苯/CHEM"),
        ("液氨罐车和煤气罐", "液氨/CHEM 煤气/CHEM"),
        ("废硫酸、甲醛溶液和92号汽油", "废硫酸/CHEM 甲醛溶液/CHEM 92号汽油/CHEM"),
        ("ｌｎｇ和H₂S", "ｌｎｇ/CHEM H₂S/CHEM"),
        ("甲\u200b醇", "甲\u200b醇/CHEM"),
        ("罐内黄磷自燃", "黄磷/CHEM"),
        ("苯丙氨酸、加氢装置、COD超标", ""),
        ("山东鲁岳化工有限公司和宝鸡市政府", ""),
        ("车辆从山东开往南京", "山东/LOC 南京/LOC"),
        ("在浙江省温岭市大溪镇良山村附近", "浙江省温岭市大溪镇良山村/LOC"),
        ("行至京沪高速公路103公里处时", "京沪高速公路103公里处/LOC"),
        ("沿212省道行驶", "212省道/LOC"),
        ("凤县村民报警", "凤县/LOC"),
        ("来宾已撤离", ""),
    ],
)
def test_default_lists(text, expected):
    assert marked(rules()(text)) == expected


def test_every_default_chemical_is_found_under_each_of_its_names():
    rows = [line.replace("\t", ";").split(";") for line in (DATA / "chemicals.txt").read_text("utf-8").splitlines()[2:]]
    assert len(rows) >= 800
    for row in rows:
        assert values(rules()("、".join(row))) == [{"name": row[0], "cas": None}] * len(row)


@pytest.mark.parametrize("form", ["xlsx", "csv", "semicolons", "txt"])
def test_a_register_in_each_format(tmp_path, form):
    rows = [["设备台账"], [], *REGISTER]
    if form == "xlsx":
        path = write_workbook(tmp_path / "register.xlsx", [["说明"], ["每年更新"]], rows)
    else:
        delimiter, path = {"csv": ",", "txt": "\t"}.get(form, ";"), tmp_path / f"a.{'txt' if form == 'txt' else 'csv'}"
        path.write_bytes("\r\n".join(delimiter.join(map(str, row)) for row in rows).encode("gbk"))
    doc = listed(path)("p-101a和苯储罐正常，P-101AB、V2011每年更新")
    assert marked(doc) == "p-101a/EQU 苯储罐/EQU"
    assert values(doc) == [{"name": "回流泵"}, {"name": "苯储罐"}]


def test_a_plain_list_with_some_labels(tmp_path):
    (tmp_path / "terms.txt").write_text("泵\n\n1,2-二氯乙烷\tMAT\n回流泵\n", encoding="utf-8-sig")
    assert (
        marked(listed(tmp_path / "terms.txt")("回流泵、水泵和泵，1，2-二氯乙烷"))
        == "回流泵/EQU 泵/EQU 1，2-二氯乙烷/MAT"
    )


def test_a_catalogue_brings_numbers_to_the_default_aliases_and_is_saved(tmp_path):
    rows = [  # the numbers are made up
        ["序号", "品名", "别名", "CAS号", "备注"],
        [1, "乙醇[试剂级]", "火酒；试剂甲", "11-11-1", ""],
        [2, "样品乙[含量＞5%]", "试剂甲", "22-22-2；\n33-33-3", "剧毒"],
    ]
    path = write_workbook(tmp_path / "catalogue.xlsx", rows)
    assemble("accident_rules", {"paths.terms": str(path)}).to_disk(tmp_path / "saved")
    path.unlink()
    ethanol = {"name": "乙醇", "cas": "11-11-1"}
    assert values(spacy.load(tmp_path / "saved")("酒精、火酒、样品乙、试剂甲、液氯")) == [
        *(ethanol, ethanol, {"name": "样品乙", "cas": "22-22-2; 33-33-3"}, None, {"name": "氯", "cas": None})
    ]


@pytest.mark.parametrize(
    ("name", "content", "label", "message"),
    [
        ("a.txt", "\n", "EQU", "has no terms"),
        ("a.txt", "泵\n", None, "row 1: 泵 has no label"),
        ("a.csv", "甲,乙\n泵,阀\n", "EQU", "no column headed .*found: 甲, 乙"),
        ("a.csv", "名称\n1,2-二氯乙烷\n", "MAT", "row 2 has more cells"),
        ("a.csv", '名称,规格\n"泵,大\n阀,小\n', "EQU", "not valid CSV"),
        ("a.xlsx", "泵\n", "EQU", "as a workbook"),
        ("a.docx", "泵\n", "EQU", "Save it as .txt"),
        ("a.txt", None, "EQU", "Cannot read"),
        ("a.xlsx", None, "EQU", "Cannot read"),
    ],
)
def test_bad_lists(tmp_path, name, content, label, message):
    if content:
        (tmp_path / name).write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        listed(tmp_path / name, label)


def test_choosing_the_column(tmp_path):
    (tmp_path / "a.csv").write_text("甲,乙\n分离器,再沸器\n", encoding="utf-8")
    assert marked(listed(tmp_path / "a.csv", column="乙")("分离器和再沸器")) == "再沸器/EQU"


@pytest.mark.parametrize("position", [{"first": True}, {"last": True}])
def test_a_users_list_before_or_after_a_pipeline(tmp_path, position):
    nlp = with_model([("泄漏", "EVENT", 0.9), ("回流泵", "ORG", 0.6)], default="rules_first")
    nlp.add_pipe("gazetteer", "terms", **position).add_list(write_workbook(tmp_path / "a.xlsx", REGISTER), "EQU")
    doc = nlp("苯储罐和回流泵泄漏甲醇")
    assert marked(doc) == "苯储罐/EQU 回流泵/EQU 泄漏/EVENT 甲醇/CHEM"
    assert values(doc) == [{"name": "苯储罐"}, {"name": "回流泵"}, None, {"name": "甲醇", "cas": None}]


def test_an_empty_gazetteer_finds_nothing():
    nlp = blank()
    nlp.add_pipe("gazetteer")
    assert marked(nlp("山东的甲醇")) == ""


def test_the_longest_of_100_000_terms_wins():
    rng = random.Random(0)
    terms = ["".join(rng.choices("甲乙丙丁戊己庚辛壬癸", k=rng.randint(7, 10))) for _ in range(100_000)]
    nlp = blank()
    nlp.add_pipe("gazetteer").add_terms(terms + [term[:-1] for term in terms[:500]], "X")
    assert [span.text for span in nlp("，".join(terms[:500])).ents] == terms[:500]


@pytest.mark.parametrize("unit", ["北京路", "苯", "1", "5月3日，", "山东省"])
def test_time_is_linear_in_repetitive_text(unit):
    def seconds(count):
        start = time.process_time()
        rules()(unit * count + "公司")
        return time.process_time() - start

    seconds(10)
    assert seconds(8000) < 30 * seconds(800) + 0.05
