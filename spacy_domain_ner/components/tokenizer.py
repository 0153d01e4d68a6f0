"""A tokenizer with one token for each character."""

from collections.abc import Callable
from weakref import WeakKeyDictionary

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import DummyTokenizer, registry
from spacy.vocab import Vocab

_texts: WeakKeyDictionary[Doc, str] = WeakKeyDictionary()


def text_of(doc: Doc) -> str:
    """`doc.text`, without rebuilding it token by token where our tokenizer made the doc."""
    text = _texts.get(doc)
    return doc.text if text is None else text


class CharTokenizer(DummyTokenizer):
    """Every character is a token, blanks too, so any offset is a token boundary."""

    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab

    def __call__(self, text: str) -> Doc:
        doc = Doc(self.vocab, list(text), [False] * len(text))
        _texts[doc] = text
        return doc


@registry.tokenizers("spacy_domain_ner.CharTokenizer.v1")
def create_char_tokenizer() -> Callable[[Language], CharTokenizer]:
    return lambda nlp: CharTokenizer(nlp.vocab)
