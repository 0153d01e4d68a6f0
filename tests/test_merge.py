import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from accident_helpers import assemble, blank, marked, rules, with_model
from spacy.tokens import DocBin

from spacy_domain_ner import InputError
from spacy_domain_ner.rules.merge import POLICIES

TEXT = "2019年3月5日下午5时07分，浙江省温岭市一辆液氨罐车泄漏，三人死亡，次日苯胺起火。"
ANSWERS = [("泄漏", "EVENT", 0.9), ("三人死亡", "LOSS", 0.8), ("液氨", "CHEM", 0.5), ("5时", "TIME", 0.4)]


def everything(doc):
    return [(s.start_char, s.end_char, s.label_, s._.confidence, s._.value, s._.from_rule) for s in doc.ents]


@pytest.mark.parametrize(
    ("policy", "expected"),
    [
        ("rules_only", "液氨 甲醇 硫酸 丙酮"),
        ("rules_first", "液氨 甲醇 硫酸 秘方 丙酮"),
        ("longer", "液氨 甲醇残液 硫酸 秘方 丙酮"),
        ("surer", "氨 甲醇 硫酸 秘方 丙酮"),
        ("model_first", "氨 甲醇残液 硫酸 秘方 丙酮"),
        ("model_only", "氨 甲醇残液 秘方 丙酮"),
    ],
)
def test_policies(policy, expected):
    answers = [("氨", "CHEM", 0.95), ("甲醇残液", "CHEM", 0.3), ("秘方", "CHEM", 0.9), ("丙酮", "CHEM", 0.9)]
    doc = with_model(answers, policies={"CHEM": policy})("液氨、甲醇残液、硫酸、秘方、丙酮")
    assert " ".join(span.text for span in doc.ents) == expected


@pytest.mark.parametrize("policy", POLICIES)
def test_a_match_inside_a_longer_entity_of_another_label_is_dropped(policy):
    nlp = with_model([("山东鲁岳", "ORG", 0.3)], policies={"LOC": policy})
    assert marked(nlp("山东鲁岳的车")) == "山东鲁岳/ORG"


def test_confidences():
    doc = with_model([("液氨", "CHEM", 0.5), ("甲醇", "CHEM", 0.99)], unconfirmed=0.5)("液氨、甲醇、硫酸")
    assert [(span._.confidence, span._.from_rule) for span in doc.ents] == [(0.9, False), (0.99, False), (0.45, True)]


@pytest.mark.parametrize("policy", POLICIES)
def test_an_entity_rulers_entities_stay(policy):
    nlp = with_model(ANSWERS, default=policy)
    patterns = [{"label": "DATE", "pattern": "3月", "id": "march"}, {"label": "CAR", "pattern": "氨罐车"}]
    nlp.add_pipe("entity_ruler", first=True).add_patterns(patterns)
    assert {("3月", "DATE", "march"), ("氨罐车", "CAR", "")} <= {(s.text, s.label_, s.id_) for s in nlp(TEXT).ents}


def test_any_model_output_merges_to_entities_with_confidences_and_nothing_stale():
    rng, nlp = random.Random(0), with_model([])
    for _ in range(300):
        cuts = sorted(rng.sample(range(len(TEXT)), 8))
        names = {
            TEXT[start:end]
            for start, end in zip(cuts[::2], cuts[1::2], strict=True)
            if TEXT.find(TEXT[start:end]) == start
        }
        labels = ["DATE", "TIME", "LOC", "CHEM", "LOSS"]
        nlp.get_pipe("ner").answers = [(name, rng.choice(labels), rng.random()) for name in sorted(names)]
        nlp.get_pipe("merge_sources").policies = {label: rng.choice(POLICIES) for label in labels}
        doc = nlp(TEXT)
        assert all(0 < span._.confidence <= 1 for span in doc.ents)
        assert {key[2:] for key in doc.user_data} == {(span.start_char, span.end_char) for span in doc.ents}


def test_bad_settings():
    with pytest.raises(InputError, match="no merge policy 'best'. Use one of rules_only"):
        blank().add_pipe("merge_sources", config={"policies": {"LOC": "best"}})
    with pytest.raises(InputError, match="between 0 and 1"):
        blank().add_pipe("gazetteer", config={"confidence": 90.0})


@pytest.fixture(scope="module", params=["accident", "accident_paper"])
def nlp(request, tmp_path_factory):
    model, folder = blank(), tmp_path_factory.mktemp("model")
    model.add_pipe("stub_model", "ner", config={"answers": ANSWERS})
    model.to_disk(folder)
    return assemble(request.param, {"paths.model": str(folder)})


def test_the_configs(nlp):
    assert {"2019年3月5日/DATE", "液氨/CHEM", "泄漏/EVENT", "三人死亡/LOSS"} <= set(marked(nlp(TEXT)).split())


def test_saving_and_copying(nlp, tmp_path):
    expected = everything(nlp(TEXT))
    nlp.to_disk(tmp_path)
    from_bytes = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    for copy in (spacy.load(tmp_path), from_bytes, pickle.loads(pickle.dumps(nlp))):
        assert everything(copy(TEXT)) == expected
    stored = DocBin(docs=[nlp(TEXT)], store_user_data=True).to_bytes()
    assert [everything(doc) for doc in DocBin().from_bytes(stored).get_docs(blank().vocab)] == [expected]
    assert sum(file.stat().st_size for file in tmp_path.rglob("rules.json")) < 500_000


def test_processes_and_threads(nlp):
    texts = ["", " ", *(TEXT[start:] for start in range(30))]
    expected = [everything(nlp(text)) for text in texts]
    assert [everything(doc) for doc in nlp.pipe(texts, n_process=2, batch_size=8)] == expected
    with ThreadPoolExecutor(4) as pool:
        assert list(map(everything, pool.map(nlp, texts * 5))) == expected * 5


def test_words_that_other_code_gives_jieba_change_nothing():
    before = marked(rules()("有苯泄出"))
    import jieba
    import rjieba

    jieba.add_word("苯泄出", 10**6)
    rjieba.add_word("苯泄出", 10**6, "n")
    try:
        assert marked(rules()("有苯泄出")) == before == "苯/CHEM"
    finally:
        jieba.del_word("苯泄出")


def test_behind_a_word_tokenizer():
    nlp = spacy.blank("zh", config={"nlp": {"tokenizer": {"segmenter": "jieba"}}})
    nlp.add_pipe("date_rules")
    nlp.add_pipe("gazetteer").initialize(chemicals=True)
    assert marked(nlp("昨天下午 煤气罐泄漏")) == "昨天/DATE 下午/TIME 煤气/CHEM"
