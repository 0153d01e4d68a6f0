import random

import pytest
from accident_helpers import rules, values, with_model


@pytest.fixture(scope="module")
def value_of():
    """The value that a name gets when the model finds it."""
    nlp = with_model([], default="model_only")

    def value(name, label):
        nlp.get_pipe("ner").answers = [(name, label, 0.9)]
        return nlp(name).ents[0]._.value

    return value


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2019年10月20日，21日，次日，当日", ["2019-10-20", "2019-10-21", "2019-10-22", "2019-10-22"]),
        ("次日，21日，6月13日，次日", [None, "XXXX-XX-21", "XXXX-06-13", "XXXX-06-14"]),
        ("2019年，同年6月，次年1月5日", ["2019", "2019-06", "2020-01-05"]),
        ("2019年12月30日，2日", ["2019-12-30", "2020-01-02"]),
        ("2019年10月21日，前一天，次日，19日", ["2019-10-21", "2019-10-20", "2019-10-22", "2019-10-19"]),
        ("2020年2月28日，次日", ["2020-02-28", "2020-02-29"]),
        ("2月28日，次日", ["XXXX-02-28", None]),
        ("30日，次日", ["XXXX-XX-30", None]),
        ("2019年2月29日，次日，13月1日，2019-00-10，5月0日", [None] * 5),
        ("2019年4月3日，31日", ["2019-04-03", None]),
        ("2019年5月3日，昨天，今年6月", ["2019-05-03", None, "XXXX-06"]),
        ("2019年5月3日，周五，次日", ["2019-05-03", None, None]),
        ("2019年5月3至7日", ["2019-05-03/2019-05-07"]),
        ("下午5时07分，凌晨两点半，中午1点，晚上12点，夜里2点", ["17:07", "02:30", "13:00", "00:00", "02:00"]),
        ("9时5分30秒，上午，25时10分，9时75分", ["09:05:30", None, None, None]),
        ("下午2时至5时，20时至8时，下午3至5时", ["14:00", "17:00", "20:00", "08:00", "15:00/17:00"]),
        ("下午2时至11时，9时10分至20分", ["14:00", "23:00", "09:10/09:20"]),
    ],
)
def test_dates_and_times(text, expected):
    assert values(rules()(text)) == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("温岭市", ("浙江省", "台州市", "温岭市")),
        ("宝鸡市凤县黄牛铺镇", ("陕西省", "宝鸡市", "凤县")),
        ("山东", ("山东省", None, None)),
        ("西安", ("陕西省", "西安市", None)),
        ("北京朝阳区", ("北京市", "北京市", "朝阳区")),
        ("长春市朝阳区", ("吉林省", "长春市", "朝阳区")),
        ("吉林长春", ("吉林省", "长春市", None)),
        ("吉林市", ("吉林省", "吉林市", None)),
        ("仙桃市", ("湖北省", None, "仙桃市")),
        ("宁乡县", ("湖南省", "长沙市", "宁乡市")),
        ("上海市南京东路", ("上海市", "上海市", None)),
        ("京沪高速公路临沂段", ("山东省", "临沂市", None)),
        *((name, None) for name in ("朝阳区", "朝阳", "鼓楼区", "南京路", "松花江", "212省道", "郊区", "中山公园")),
    ],
)
def test_places(value_of, name, expected):
    assert value_of(name, "LOC") == (expected and dict(zip(("province", "city", "county"), expected, strict=True)))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("液氯", "氯"),
        ("ＬＮＧ", "液化天然气"),
        ("98%浓硫酸", "硫酸"),
        ("烧碱溶液", "氢氧化钠"),
        ("-10号柴油", "柴油"),
        ("废液氯", "氯"),
    ],
)
def test_chemicals(value_of, name, expected):
    assert value_of(name, "CHEM") == {"name": expected, "cas": None}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("三人死亡", ("deaths", 3, "people", False)),
        ("2人中毒死亡", ("deaths", 2, "people", False)),
        ("重伤 １２ 人", ("serious_injuries", 12, "people", False)),
        ("三百五十余人中毒", ("poisonings", 350, "people", True)),
        ("数十人受伤", ("injuries", None, "people", True)),
        ("八旬老人身亡", ("deaths", None, "people", True)),
        ("多人受伤", ("injuries", None, "people", True)),
        ("七八人受伤", ("injuries", None, "people", True)),
        ("2名员工和3名顾客受伤", ("injuries", 5, "people", False)),
        ("一名男子全身30%烧伤", ("injuries", 1, "people", False)),
        ("无人员伤亡", ("casualties", 0, "people", False)),
        ("直接经济损失165.1万元", ("economic_loss", 1_651_000, "yuan", False)),
        ("损失约1亿2,000万元", ("economic_loss", 120_000_000, "yuan", True)),
        ("损失30余万元", ("economic_loss", 300_000, "yuan", True)),
        ("损失一万五", ("economic_loss", 15_000, "yuan", False)),
        ("两辆车烧毁", ("damage", 2, "辆", False)),
        ("鱼类死亡3万公斤", ("damage", 30_000, "公斤", False)),
        ("交通中断6小时", ("outage", 6, "小时", False)),
    ],
)
def test_losses(value_of, name, expected):
    assert value_of(name, "LOSS") == dict(zip(("kind", "number", "unit", "approximate"), expected, strict=True))


def test_a_tally_has_its_parts(value_of):
    assert value_of("3死5伤", "LOSS").items() >= {"kind": "casualties", "number": 8, "deaths": 3, "injuries": 5}.items()


def test_changing_a_value_does_not_change_the_next(value_of):
    value_of("液氯", "CHEM")["name"] = "changed"
    assert value_of("液氯", "CHEM")["name"] == "氯"


def test_no_text_makes_a_value_fail(value_of):
    rng = random.Random(0)
    pieces = [
        *"0129零一两十廿百万亿点.,-:至年月日时分半人元死伤余 \u200b",
        "次日",
        "同年",
        "次月",
        "下午",
        "9999",
        "北京",
        "12月31日",
    ]
    for _ in range(3000):
        name = "".join(rng.choices(pieces, k=rng.randint(1, 7)))
        value_of(name, rng.choice(["DATE", "TIME", "LOSS", "LOC", "CHEM"]))
        rules()(name)
