"""The shortcuts for large boards give what comparing every pair would, with far fewer comparisons."""

import random
from dataclasses import replace

from telin.boards import conflicts, ranking
from tests.io.export.built import result

PARTS = ("Ash", "Net", "Ours", "B", "L", "-50", " large", "Res", " (ours)", "ViT")


def test_repeats_are_found_through_the_index_as_among_all(monkeypatch):
    chance = random.Random(0)
    results = [
        replace(
            result("alder", "".join(chance.choices(PARTS, k=chance.randint(0, 3))), "90.0", row=row),
            paper=f"p{chance.randrange(150)}",
            title="".join(chance.choices(PARTS, k=3)) + " for tagging",
            own=chance.random() < 0.2,
            table=chance.randint(1, 2),
            setting=chance.choice(("", "5-shot", "0-shot")),
        )
        for row in range(600)
    ]
    for size in (50, 100, 600):
        monkeypatch.setattr(ranking, "_FEW", 0)
        indexed = ranking.leaderboards(results[:size])
        monkeypatch.setattr(ranking, "_FEW", size)
        assert indexed == ranking.leaderboards(results[:size])
        assert 1 < len(indexed[0].entries) < size


def test_many_models_with_one_score_are_not_all_compared(monkeypatch):
    compared, repeats, chance = [], ranking.repeats, random.Random(0)
    monkeypatch.setattr(ranking, "repeats", lambda *pair: compared.append(1) or repeats(*pair))
    names = ["".join(chance.choices("abcdefghijklmnop", k=9)) for _ in range(2000)]
    results = [replace(result("alder", name, "100.0"), paper=name) for name in names]
    assert len(ranking.leaderboards(results)[0].entries) == 2000
    assert len(compared) < 10 * 2000


def test_the_reference_of_a_conflict_is_the_number_that_most_papers_agree_with():
    chance = random.Random(0)
    scores = ("76", "76.1", "76.10", "76.13", "76.15", "76.2", "76.5", "75.3", "77")
    papers = [[result("alder", "Ash", one) for one in chance.sample(scores, chance.randint(1, 2))] for _ in range(60)]
    support = conflicts._support(papers)
    assert [support(one) for one in papers] == [sum(conflicts.agree(one, other) for other in papers) for one in papers]
