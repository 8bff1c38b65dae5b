"""A graph worked out on paper: the headers {a, b, c}, {b, c} and {c, d} give the degrees a 2, b 2, c 3 and d 1."""

from math import log

from pytest import approx

from telin.review.influence import entity_graph, entropy, header_entropy, influences, spreading, spreading_abilities

HEADERS = [{"a", "b", "c"}, {"b", "c"}, {"c", "d"}]


def test_equation_3():
    assert entropy([0.5, 0.25, 0.25, 0]) == approx(1.5 * log(2))
    assert entropy([1.0, 0.0]) == 0


def test_equation_4():
    assert header_entropy(["dataset", "dataset", "metric", None]) == approx(1.5 * log(2))
    assert header_entropy(["model"] * 3) == 0


def test_equation_5():
    graph = entity_graph(HEADERS)
    assert spreading_abilities(graph, "c") == approx({"a": 0.4 * log(2.5), "b": 0.4 * log(2.5), "d": 0.2 * log(5)})
    assert spreading_abilities(graph, "b") == approx({"a": 0.4 * log(2.5), "c": 0.6 * log(5 / 3)})
    assert spreading_abilities(graph, "d") == {"c": 0}


def test_equation_6():
    """b and c share two headers, so each counts twice for the other."""
    found = influences(
        {"b": 0.5, "c": 0.1, "d": 0.7}, spreading(entity_graph(HEADERS)), zip(HEADERS, (0.3, 0, 0.6), strict=True)
    )
    assert found == approx(
        {
            "b": 0.5 + 0.4 * log(2.5) + 2 * 0.6 * log(5 / 3) + 0.3,
            "c": 0.1 + 3 * 0.4 * log(2.5) + 0.2 * log(5) + 0.3 + 0.6,
            "d": 0.7 + 0.6,
        }
    )
