import random
import string

from telin.link import matching
from telin.link.matching import NameIndex, character_similarity, match_names, match_score
from telin.options import DEFAULT_ENCODER
from telin.read.entities.embedding import SentenceEmbedder
from tests.builders import LetterEmbedder


def matched(texts, names, embedder):
    return {text: name for text, (name, _) in match_names(texts, NameIndex(names), embedder).items()}


def test_equation_1_takes_the_better_of_the_two_ratios():
    assert character_similarity("bank tree", "Tree Bank") == 1
    assert character_similarity("abcd", "abce") == 0.75


def test_equation_2_is_the_mean():
    assert match_score(0.75, 0.5) == 0.625


def test_a_near_spelling_matches_and_a_different_number_never_does():
    names = ["Harbor Treebank", "FooSet-100", "Unrelated"]
    found = matched(["Harbour Treebank", "FooSet-10", "FooSet", "Other"], names, LetterEmbedder())
    assert found == {"Harbour Treebank": "Harbor Treebank"}


def test_the_embedding_can_refuse_what_the_letters_accept():
    assert character_similarity("Harbor", "Harbor weather image collection") == 1
    assert matched(["Harbor"], ["Harbor weather image collection"], LetterEmbedder()) == {}


def test_the_work_grows_with_the_strings_and_not_with_their_pairs(monkeypatch):
    rng = random.Random(0)
    names = ["".join(rng.choices(string.ascii_lowercase, k=12)) + " network" for _ in range(1500)]
    texts = [name + "s" for name in names[:500]]
    compared = []
    monkeypatch.setattr(matching, "character_similarity", lambda a, b: compared.append(a) or character_similarity(a, b))
    embedder = LetterEmbedder()
    assert matched(texts, names, embedder) == dict(zip(texts, names, strict=False))
    assert len(compared) <= 12 * len(texts)
    assert len(embedder.asked) == len(set(embedder.asked))


def test_sentence_bert_tells_a_variant_from_a_name_that_only_looks_alike():
    names = ["named entity recognition", "Reuters"]
    found = matched(["named entities recognition", "Routers"], names, SentenceEmbedder(DEFAULT_ENCODER))
    assert found == {"named entities recognition": "named entity recognition"}
