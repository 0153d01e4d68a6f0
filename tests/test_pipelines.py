"""The recogniser as a spaCy citizen: saving, sharing, and living beside other components."""

import gc
import pickle
import random
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import jieba
import pytest
import spacy
from conftest import confidences, entities
from spacy.tokens import DocBin
from spacy.vocab import Vocab

TEXTS = ["更换离心泵的轴承。", "甲醇进入解吸塔塔底蒸汽发生器", "补充氮气，检查F7机架"]


def results(docs):
    return [(entities(doc), confidences(doc)) for doc in docs]


def roughly(docs):
    return [(found, pytest.approx(figures, abs=1e-3)) for found, figures in results(docs)]


def test_saved_and_pickled_pipelines_give_the_same_results(tiny, tmp_path):
    expected = roughly(tiny.pipe(TEXTS))
    assert all(found for found, _ in expected)
    tiny.to_disk(tmp_path)
    from_bytes = spacy.util.load_model_from_config(tiny.config).from_bytes(tiny.to_bytes())
    for restored in (spacy.load(tmp_path), from_bytes, pickle.loads(pickle.dumps(tiny))):
        assert results(restored.pipe(TEXTS)) == expected


def test_confidences_survive_docbin(tiny):
    docs = list(tiny.pipe(TEXTS))
    restored = DocBin().from_bytes(DocBin(docs=docs, store_user_data=True).to_bytes()).get_docs(Vocab())
    assert results(restored) == results(docs)


def test_processes_and_threads_give_the_same_results(tiny):
    expected = roughly(map(tiny, TEXTS)) * 4
    assert results(tiny.pipe(TEXTS * 4, n_process=2, batch_size=2)) == expected
    with ThreadPoolExecutor(4) as threads:
        assert results(threads.map(tiny, TEXTS * 4)) == expected


def test_memory_levels_off_on_a_stream(trained):
    nlp, rng = spacy.load(trained("exported")), random.Random(0)

    def stream(count):
        for _ in nlp.pipe(f"检查阀门{rng.getrandbits(40)}" for _ in range(count)):
            pass
        gc.collect()
        return len(nlp.vocab.strings), tracemalloc.get_traced_memory()[0]

    strings, _ = stream(180_000)
    tracemalloc.start()
    (_, early), (later_strings, late) = stream(5_000), stream(15_000)
    tracemalloc.stop()
    assert later_strings == strings
    assert late - early < 200_000


def test_global_jieba_is_neither_read_nor_changed(trained, monkeypatch):
    shared = jieba.Tokenizer()
    monkeypatch.setattr(jieba, "dt", shared)
    before = [confidences(doc) for doc in spacy.load(trained("elmo_dcnn")).pipe(TEXTS)]
    assert not shared.initialized
    jieba.add_word("换离心", 10**9)
    try:
        assert [confidences(doc) for doc in spacy.load(trained("elmo_dcnn")).pipe(TEXTS)] == before
    finally:
        jieba.del_word("换离心")


def test_earlier_entities_are_kept(trained):
    nlp = spacy.load(trained("small"))
    nlp.add_pipe("entity_ruler", first=True).add_patterns([{"label": "PART", "pattern": "轴承"}])
    assert entities(nlp(TEXTS[0])) == [(2, 5, "EQU"), (6, 8, "PART")]


def test_words_are_split_where_an_entity_ends_inside_one(trained):
    nlp = spacy.blank("zh", config={"nlp": {"tokenizer": {"segmenter": "jieba"}}})
    nlp.tokenizer.jieba_seg = words = jieba.Tokenizer()
    words.add_word("泵的", 10**9)
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "PART", "pattern": "轴承"}])
    nlp.add_pipe("ner", source=spacy.load(trained("small")))
    text = "更换 离心泵的轴承"
    assert "泵的" in [token.text for token in nlp.make_doc(text)]
    doc = nlp(text)
    assert doc.text == text
    assert entities(doc) == [(3, 6, "EQU"), (7, 9, "PART")]
    assert doc.ents[0]._.confidence > 0.5


def test_export_keeps_the_confidences(trained):
    for exact, exported in zip(*(spacy.load(trained(name)).pipe(TEXTS) for name in ("small", "exported")), strict=True):
        assert entities(exported) == entities(exact)
        assert confidences(exported) == pytest.approx(confidences(exact), abs=0.02)
