"""Awkward text, through every kind of model."""

import random

import numpy as np
import pytest
from conftest import FILLER, confidences, entities
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_domain_ner.tagging.characters import fold, fold_text
from spacy_domain_ner.tagging.windows import WINDOW, batch_windows, split_sentences

seeded = settings(derandomize=True, deadline=None, max_examples=40)
awkward_text = st.text(st.sampled_from("离心泵甲醇Ｆ7。！ \u3000\r\n\u200b\u0301😀\x00") | st.characters(codec="utf-8"))


def test_blanks_keep_the_text_and_offsets(tiny):
    text = "\u3000\u3000更换  离心泵的轴承"
    doc = tiny(text)
    assert doc.text == text
    assert entities(doc) == [(6, 9, "EQU"), (10, 12, "EQU")]


@pytest.mark.parametrize("name", ["F7机架", "Ｆ７机架", "f7机架", "F\u200b7机\ufeff架", "F\u03017机架"])
@pytest.mark.parametrize("lead", ["", "😀", "⚠️\u200d", "80℃。"])
def test_variant_spellings_give_the_plain_form_s_entities(tiny, lead, name):
    doc = tiny(f"{lead}检查{name}")
    assert [(span.start_char, span.text) for span in doc.ents] == [(len(lead) + 2, name)]
    assert confidences(doc) == pytest.approx(confidences(tiny("检查F7机架")), abs=0.01)


def test_long_runs_of_blanks_and_digits(tiny):
    assert entities(tiny("巡检记录" + "\r\n" * 800 + "0" * 1500 + "。减速机漏油。")) == [(3105, 3108, "EQU")]


def test_a_long_name_is_whole_wherever_windows_are_cut(tiny):
    name, filler = "解吸塔塔底蒸汽发生器", "".join(random.Random(0).choices(FILLER, k=1200))
    is_fast = tiny.get_pipe("ner").model.name == "onnx_tagger"
    places = range(1200) if is_fast else [*range(148, 163), *range(245, 258), 0, 1199]
    docs = tiny.pipe(filler[:place] + name + filler[place:] for place in places)
    assert [entities(doc) for doc in docs] == [[(place, place + len(name), "EQU")] for place in places]


def test_empty_texts_in_a_batch(tiny):
    texts = ["", "分离器故障", " ", "冷却泵漏水", ""]
    docs = list(tiny.pipe(texts))
    assert [doc.text for doc in docs] == texts
    assert [entities(doc) for doc in docs] == [[], [(0, 3, "EQU")], [], [(0, 3, "EQU")], []]
    assert [entities(doc) for doc in docs] == [entities(tiny(text)) for text in texts]


@pytest.mark.parametrize("batch_size", [1, 2, 64])
def test_neighbours_in_a_batch_change_nothing(tiny, batch_size):
    alone = tiny("甲醇进入阀门")
    beside, *_ = tiny.pipe([alone.text, "检查离心泵" * 300, "氮气进入解吸塔今日"], batch_size=batch_size)
    assert entities(beside) == entities(alone) == [(0, 2, "MAT"), (4, 6, "EQU")]
    assert confidences(beside) == pytest.approx(confidences(alone), abs=1e-3)


def test_text_past_the_limit_is_refused(tiny):
    assert tiny.max_length == 5_000_000
    with pytest.raises(ValueError, match="exceeds maximum"):
        tiny("泵" * 5_000_001)


@seeded
@given(text=awkward_text)
def test_any_text_gives_trimmed_entities_with_probabilities(tiny, text):
    doc = tiny(text)
    assert doc.text == text
    for span in doc.ents:
        assert span.text == text[span.start_char : span.end_char] == span.text.strip()
        assert 0 < span._.confidence <= 1


@seeded
@given(st.lists(awkward_text, max_size=5))
def test_every_visible_character_is_read_at_its_own_offset(texts):
    joined, sentences = "\n".join(texts), split_sentences(texts)
    read = dict(zip(sentences.positions.tolist(), map(chr, sentences.codes), strict=True))
    assert len(fold_text(joined)) == len(joined)
    assert all(fold(joined[position]) == char for position, char in read.items())
    assert {i for i, char in enumerate(joined) if fold(char).strip()} <= read.keys()


@seeded
@given(st.lists(st.integers(1, 4 * WINDOW), min_size=1, max_size=8), st.integers(1, 2000))
def test_every_character_is_owned_by_one_window(lengths, budget):
    batches = list(batch_windows(split_sentences(["泵" * length for length in lengths]), budget))
    assert sorted(np.concatenate([windows.places[windows.owned] for windows in batches])) == list(range(sum(lengths)))
    assert all(windows.codes.shape[1] <= WINDOW for windows in batches)
