"""The fast pipelines that ship inside the package."""

from functools import cache

import pytest

import spacy_domain_ner
from spacy_domain_ner.corpus.markup import parse_markup

load = cache(spacy_domain_ner.load)


@pytest.mark.parametrize(
    ("domain", "markup"),
    [
        ("hotrolling", "⟦轧机刚度|IND⟧评价对象包括⟦粗轧R1R2|OBJ⟧、⟦精轧机组|OBJ⟧、⟦卷取机|OBJ⟧等设备。"),
        ("hazop", "⟦分离器|EQU⟧故障"),
        ("hazop", "⟦脱醇水|MAT⟧自⟦分水器|EQU⟧流出"),
        ("hazop", "\u3000\u3000更换  ⟦离心泵|EQU⟧的⟦轴承|EQU⟧"),
        ("hazop", "巡检记录" + "\r\n" * 800 + "0" * 1500 + "。⟦减速机|EQU⟧漏⟦油|MAT⟧。"),
        ("hotrolling", "⟦Ｆ７机架|OBJ⟧的⟦弯辊力|PAR⟧不足"),
        ("accident", "⟦3月8日|DATE⟧⟦下午5时07分|TIME⟧，一辆⟦液氨|CHEM⟧罐车⟦侧翻|EVENT⟧，造成⟦三人死亡|LOSS⟧。"),
    ],
    ids=range(7),
)
def test_examples_come_out_right(domain, markup):
    record = parse_markup(markup)
    doc = load(domain)(record.text)
    assert [(span.start_char, span.end_char, span.label_) for span in doc.ents] == list(record.entities)
    assert all(0 < span._.confidence <= 1 for span in doc.ents)


@pytest.mark.parametrize(
    ("domain", "outer", "inner"),
    [("hazop", "解吸塔塔底蒸汽发生器", {"解吸塔", "蒸汽发生器"}), ("hotrolling", "机架冷却水实测流量偏差", {"机架"})],
)
def test_nested_entities_lie_inside_their_entity(domain, outer, inner):
    doc = load(domain)(f"{outer}过大。")
    assert [span.text for span in doc.ents] == [outer]
    assert inner <= {span.text for span in doc.spans["nested"]}
    assert all(0 < span._.confidence <= doc.ents[0]._.confidence for span in doc.spans["nested"])


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("事故发生在河南省新乡市境内。", "河南省新乡市"),
        ("罐车在连霍高速郑州至开封段侧翻。", "连霍高速郑州至开封段"),
        ("罐车在沪昆高速（昆明方向）雪峰山隧道侧翻。", "沪昆高速（昆明方向）雪峰山隧道"),
    ],
)
def test_an_address_runs_to_its_last_named_part(text, address):
    assert [span.text for span in load("accident")(text).ents if span.label_ == "LOC"] == [address]


def test_accident_entities_have_values():
    doc = load("accident")("2019年3月5日下午5时07分发生爆炸，次日确认三人死亡。")
    values = {span.text: span._.value for span in doc.ents}
    assert (values["下午5时07分"], values["次日"], values["三人死亡"]["number"]) == ("17:07", "2019-03-06", 3)


@pytest.mark.parametrize("domain", spacy_domain_ner.DOMAINS)
def test_a_pipeline_is_under_4_megabytes(domain):
    assert sum(path.stat().st_size for path in (spacy_domain_ner.SHIPPED_PIPELINES / domain).rglob("*")) < 4_000_000


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(spacy_domain_ner.InputError, match="hazop, hotrolling, accident"):
        spacy_domain_ner.load("hazops")
