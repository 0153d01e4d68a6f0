import random
from datetime import datetime, timedelta

import pytest
import spacy
from accident_helpers import assemble, blank, marked, rules, values

from spacy_domain_ner import InputError

WIDE = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2017年4月26日凌晨3时许起火", "2017年4月26日/DATE 凌晨3时许/TIME"),
        ("２０１７年４月２６日９：３０左右", "２０１７年４月２６日/DATE ９：３０左右/TIME"),
        ("二〇一二年八月六日下午三点半", "二〇一二年八月六日/DATE 下午三点半/TIME"),
        ("2019-10-21 09:30:05报警", "2019-10-21/DATE 09:30:05/TIME"),
        ("当日停产，次日上午复查", "当日/DATE 次日/DATE 上午/TIME"),
        ("昨天下午检修", "昨天/DATE 下午/TIME"),
        ("7日晚检修", "7日/DATE 晚/TIME"),
        ("5月3日至7日检修", "5月3日/DATE 7日/DATE"),
        ("5月3至7日检修", "5月3至7日/DATE"),
        ("9:30-10:15巡检", "9:30/TIME 10:15/TIME"),
        ("凌晨大约2时", "凌晨大约2时/TIME"),
        (" 6 月 13 日 16 时 41 分 ", "6 月 13 日/DATE 16 时 41 分/TIME"),
        ("😀6月\u200b13日", "6月\u200b13日/DATE"),
    ],
)
def test_finds(text, expected):
    assert marked(rules()(text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "",
        "燃烧了3小时20分钟",
        "历时3时20分",
        "K103+200处",
        "“10·21”事故",
        "“3.21”事故",
        "3号罐",
        "15日内整改",
        "连续3日",
    ]
    + ["停产3个月", "工作了20年", "一时难以扑灭", "十分危险", "有一点泄漏", "提出3点要求", "目前天气转好", "其中午餐费"]
    + ["压力升到25时", "比例为1:20", "GB 50016-2014", "液位为0.5时", "列车晚点"],
)
def test_not_dates(text):
    assert marked(rules()(text)) == ""


def test_every_way_of_writing_a_moment_gives_that_moment():
    rng = random.Random(0)

    def chinese(n):
        tens, ones = divmod(n, 10)
        return ["", "十", "二十", "三十", "四十", "五十"][tens] + "零一二三四五六七八九"[ones] * (ones > 0 or n == 0)

    for _ in range(300):
        at = datetime(1990, 1, 1) + timedelta(minutes=rng.randrange(20_000_000))
        year = "".join("〇一二三四五六七八九"[int(digit)] for digit in str(at.year))
        period = "凌晨" if at.hour < 6 else "上午" if at.hour < 12 else "下午" if at.hour < 18 else "晚上"
        text = rng.choice(
            [
                f"{at.year}年{at.month}月{at.day}日{at.hour}时{at.minute:02}分许",
                f"{at:%Y-%m-%d %H:%M}",
                f"{at.year}/{at.month}/{at.day} {period}{at.hour % 12 or 12}点{at.minute}分左右",
                f"{year}年{chinese(at.month)}月{chinese(at.day)}日{chinese(at.hour)}时{chinese(at.minute)}分",
            ]
        )
        doc = rules()(f"经查，{rng.choice([text, text.translate(WIDE)])}，阀门损坏，次日修复。")
        assert values(doc) == [f"{at:%Y-%m-%d}", f"{at:%H:%M}", f"{at + timedelta(1):%Y-%m-%d}"], text


def test_users_templates_are_saved_with_the_pipeline(tmp_path):
    file = tmp_path / "shifts.txt"
    file.write_text("period += 后半夜\nSHIFT 0.8 白班|夜班@ >!@n\n", encoding="gbk")
    overrides = {"paths.templates": str(file), "initialize.components.date_rules.stop_words": ["差不多"]}
    assemble("accident_rules", overrides).to_disk(tmp_path / "saved")
    file.unlink()
    doc = spacy.load(tmp_path / "saved")("夜班，后半夜差不多3点，白班工人未到")
    assert marked(doc) == "夜班/SHIFT 后半夜差不多3点/TIME"
    assert [span._.confidence for span in doc.ents] == [0.8, 0.97]


@pytest.mark.parametrize(
    ("line", "message"),
    [("TIME 夜班", "expected `LABEL"), ("TIME 0.9 {shift}", "no class {shift}"), ("TIME 0.9 夜班?", "not optional")],
)
def test_a_bad_template_names_its_line_and_changes_nothing(tmp_path, line, message):
    (tmp_path / "bad.txt").write_text(f"# shifts\n{line}\n", encoding="utf-8")
    nlp = blank()
    with pytest.raises(InputError, match=f"bad.txt, line 2: .*{message}"):
        nlp.add_pipe("date_rules").add_templates(tmp_path / "bad.txt")
    assert marked(nlp("5月3日")) == "5月3日/DATE"
