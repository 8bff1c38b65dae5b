from telin.boards.ranking import sure_enough
from tests.io.export.built import ERROR, result


def test_the_unsure_are_hidden_but_for_the_leaders_of_boards_that_are_shown():
    results = [
        result("alder", "leads", "90.0", confidence=0.4),
        result("birch", "ties", "90.0", confidence=0.5),
        result("alder", "second", "85.0", confidence=0.5),
        result("alder", "sure", "80.0", confidence=0.8),
        result("alder", "ablated", "99.0", confidence=0.4, ranked=False),
        result("alder", "least error", "1.0", confidence=0.4, **ERROR),
        result("alder", "sure error", "2.0", **ERROR),
        result("alder", "most error", "3.0", confidence=0.4, **ERROR),
        result("alder", "alone", "5.0", confidence=0.4, board=("Control", "Maze", "Reward")),
    ]
    assert [one.model for one in sure_enough(results, 0.8)] == ["leads", "ties", "sure", "least error", "sure error"]
    assert sure_enough(results, 0) == results
