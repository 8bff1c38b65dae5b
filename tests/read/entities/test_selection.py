from dataclasses import replace

from telin.read.entities.selection import sentences_that_matter
from telin.read.entities.tagger import Tagger
from telin.read.runtime.runtime import Runtime
from telin.read.runtime.shipped import shipped_model
from telin.read.tuples.header_paths import header_path_tuples
from telin.records import PaperTable, Sentence
from tests.builders import table

GRID = replace(table("Model | EM\nQuillNet-L [4] | 71.2\nrank-based | 70.1"), caption="Table 1: Scores. Best in bold.")
OPENING = ["It begins."] * 16
METHOD = "The gradient of a convolutional neural network is clipped."


def paper(*body, citing=()):
    item = PaperTable(1, GRID, header_path_tuples(GRID), tuple(len(OPENING) + index for index in citing))
    return [Sentence(text, 1) for text in (*OPENING, *body)], [item]


def chosen(*body, citing=()):
    sentences, tables = paper(*body, citing=citing)
    found = sentences_that_matter(sentences, tables)
    assert found >= set(range(len(OPENING)))
    return [sentences[index].text for index in sorted(found)][len(OPENING) :]


def test_what_speaks_of_a_table_or_a_board_is_tagged_and_the_method_is_not():
    wanted = ["See Table 1.", "We use the Wren data set.", "QuillNet is fast.", "A Rank based one.", "Best in bold."]
    assert chosen(METHOD, *wanted, "It is frank-based.", "Both data sets are small.", citing=[1]) == wanted


def test_a_name_gets_the_one_sentence_with_most_names():
    body = [*(f"QuillNet does thing {number}." for number in range(5)), "QuillNet has the best EM."]
    assert chosen(*body) == [body[-1]]


def test_only_the_reference_tags_every_sentence():
    def tags_the_method(runtime):
        mentions = Tagger(shipped_model("spert"), runtime).tag_paper(*paper(METHOD))
        return any(mention.sentence == len(OPENING) for mention in mentions)

    assert (tags_the_method(Runtime()), tags_the_method(Runtime(reference=True))) == (False, True)
