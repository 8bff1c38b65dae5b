"""SpERT over a paper's sentences: mentions, anchored in the text. Linking has no use for its relations."""

import re
from collections.abc import Container, Sequence
from pathlib import Path

from telin.errors import TelinError
from telin.read.entities.selection import sentences_that_matter
from telin.read.entities.spert.network import load_network
from telin.read.entities.spert.predict import predict
from telin.read.runtime.runtime import DEFAULT_RUNTIME, Runtime
from telin.read.runtime.timing import timed
from telin.records import EntityType, Mention, PaperTable, Sentence

WORD = re.compile(r"\w+(?:[-./+@&]\w+)*\+*|\S")
_TYPES = {
    "task": EntityType.TASK,
    "material": EntityType.DATASET,
    "dataset": EntityType.DATASET,
    "metric": EntityType.METRIC,
    "method": EntityType.MODEL,
    "model": EntityType.MODEL,
}
_DECIMALS = 3


def entity_type(name: str) -> EntityType:
    """Of one of a SpERT's own types."""
    return _TYPES.get(name.lower(), EntityType.OTHER)


class Tagger:
    def __init__(self, folder: Path, runtime: Runtime = DEFAULT_RUNTIME) -> None:
        self._network, self._reference = load_network(folder, runtime, relations=False), runtime.reference
        names = self._network.config.entity_types
        self._types = [entity_type(name) for name in names]
        if set(self._types) == {EntityType.OTHER}:
            raise TelinError(f"{folder}: its types ({', '.join(names)}) include no task, dataset, metric or method")

    @timed("SpERT")
    def tag_paper(self, sentences: Sequence[Sentence], tables: Sequence[PaperTable]) -> tuple[Mention, ...]:
        return self.tag(sentences, None if self._reference else sentences_that_matter(sentences, tables))

    def tag(self, sentences: Sequence[Sentence], only: Container[int] | None = None) -> tuple[Mention, ...]:
        split = {
            index: words
            for index, sentence in enumerate(sentences)
            if (only is None or index in only) and (words := list(WORD.finditer(sentence.text)))
        }
        predictions = predict(self._network, [[word[0] for word in words] for words in split.values()])
        mentions: list[Mention] = []
        for (index, words), prediction in zip(split.items(), predictions, strict=True):
            for span in prediction.spans:
                start, end = words[span.start].start(), words[span.end - 1].end()
                text = sentences[index].text[start:end]
                mentions.append(Mention(text, index, start, end, self._distribution(span.probabilities)))
        return tuple(mentions)

    def _distribution(self, probabilities: Sequence[float]) -> tuple[float, ...]:
        pairs = list(zip(self._types, probabilities, strict=True))
        return tuple(round(sum(share for kind, share in pairs if kind is wanted), _DECIMALS) for wanted in EntityType)
