"""Find the entities in users' files: in this process, on every core, or on a Ray cluster."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tqdm import tqdm

from . import load
from .documents import Mention, Passage, Result, find_files
from .documents.files import OnError, Paths, read_file
from .documents.passages import usable_pieces
from .errors import InputError
from .workers import map_on_cores, map_on_ray

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Span

_BATCH_CHARACTERS = 50_000


def extract(
    paths: Paths,
    pipeline: "str | Path | Language",
    *,
    on_error: OnError = None,
    stdin_format: str = "txt",
    progress: bool = False,
    **options: Any,
) -> Iterator[Result]:
    """A result for each passage of the files, in order. See `read_passages`, and `tag_passages` for `options`."""
    sizes = {file: _size(file) for file in find_files(paths)}
    shares: deque[float] = deque()  # of each passage in its file's size, while it waits to be tagged

    def passages() -> Iterator[Passage]:
        for file, size in sizes.items():
            read = read_file(file, on_error, stdin_format)
            shares.extend(size / len(read) for _ in read)
            yield from read

    results = tag_passages(passages(), pipeline, **options)
    layout = "{percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
    with tqdm(total=sum(sizes.values()) + 1, bar_format=layout, leave=False, disable=not progress) as bar:
        for result in results:
            bar.update(shares.popleft())
            yield result


def tag_passages(
    passages: Iterable[Passage],
    pipeline: "str | Path | Language",
    *,
    min_confidence: float = 0.0,
    processes: int | None = 1,
    ray: str | None = None,
) -> Iterator[Result]:
    """`processes=None` uses every core. `ray` is a cluster's address. The results are the same either way."""
    if not 0 <= min_confidence <= 1:
        raise InputError(f"The least confidence must be between 0 and 1, not {min_confidence}.")
    tagger = _Tagger(load(pipeline) if isinstance(pipeline, str | Path) else pipeline, min_confidence)
    waiting: deque[Passage] = deque()  # workers get only the texts

    def batches() -> Iterator[list[str]]:
        texts, size = [], 0
        for passage in passages:
            for piece in usable_pieces(passage):
                waiting.append(piece)
                texts.append(piece.text)
                size += len(piece.text)
                if size >= _BATCH_CHARACTERS:
                    yield texts
                    texts, size = [], 0
        if texts:
            yield texts

    tagged = map_on_ray(tagger, batches(), ray) if ray else map_on_cores(tagger, batches(), processes)
    return (Result(waiting.popleft(), spans, nested) for batch in tagged for spans, nested in batch)


def add_terms(nlp: "Language", lists: Iterable[str | Path], label: str | None = None) -> None:
    """Make the pipeline find the terms in these lists. `label` is for rows that name none."""
    from .components.gazetteer import Gazetteer

    readers = (name for name, factory in nlp.pipe_factories.items() if factory in ("entity_values", "nested_entities"))
    if "user_terms" not in nlp.pipe_names:
        nlp.add_pipe("gazetteer", "user_terms", before=next(readers, None), config={"confidence": 1.0})
    gazetteer = nlp.get_pipe("user_terms")
    assert isinstance(gazetteer, Gazetteer)
    for path in lists:
        gazetteer.add_list(path, label)


class _Tagger:
    """What a worker runs. It sends back mentions, which are far cheaper to pickle than docs."""

    def __init__(self, nlp: "Language", min_confidence: float) -> None:
        self.nlp = nlp
        self.min_confidence = min_confidence

    def __call__(self, texts: list[str]) -> list[tuple[list[Mention], list[Mention]]]:
        tagged = []
        for text, doc in zip(texts, self.nlp.pipe(texts), strict=True):
            spans = self._mentions(doc.ents, text)
            nested = self._mentions(doc.spans.get("nested", ()), text)
            if nested and self.min_confidence:
                nested = [inner for inner in nested if any(s.start <= inner.start < s.end for s in spans)]
            tagged.append((spans, nested))
        return tagged

    def _mentions(self, spans: Iterable["Span"], text: str) -> list[Mention]:
        from .components.entities import extension_key

        mentions = []
        for span in spans:
            start, end = span.start_char, span.end_char
            user_data = span.doc.user_data
            confidence = user_data.get(extension_key("confidence", start, end))
            confidence = None if confidence is None else round(float(confidence), 3)
            if confidence is None or confidence >= self.min_confidence:
                value = user_data.get(extension_key("value", start, end))
                mentions.append(Mention(start, end, span.label_, text[start:end], confidence, value))
        return mentions


def _size(file: Path) -> int:
    with suppress(OSError):  # reading it will report the cause
        return file.stat().st_size
    return 0
