import pytest

from telin.read.tables.numbers import parse_numbers
from telin.records import Number


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("77.3", Number("77.3")),
        ("−0.30", Number("-0.30")),
        ("– 0.30", Number("-0.30")),
        ("77.3±0.2", Number("77.3", spread="0.2")),
        ("77.3 +/- .2", Number("77.3", spread="0.2")),
        ("77.3 (±0.2)", Number("77.3", spread="0.2")),
        ("77.3 ± 0.2%", Number("77.3", spread="0.2", unit="%")),
        ("77.3 (0.2)", Number("77.3", spread="0.2")),
        ("77.3_0.2", Number("77.3", spread="0.2")),
        ("77.3 (78.1)", Number("77.3")),
        ("77.3 (+1.2)", Number("77.3")),
        ("77.3(+1.2)", Number("77.3")),
        ("77.3+1.2", Number("77.3")),
        ("77.3 − 1.2", Number("77.3")),
        ("77.3 ▲1.2", Number("77.3", marks="▲")),
        ("77.3 Δ1.2", Number("77.3")),
        ("(+1.2) 77.3", Number("77.3")),
        ("3.0e⁻⁴", Number("0.00030")),
        ("77.3 [12]", Number("77.3")),
        ("77.3 (Name et al., 2018)", Number("77.3")),
        ("77.3 ∼", Number("77.3", marks="~")),
        ("77.3†", Number("77.3", marks="†")),
        ("∗77.3", Number("77.3", marks="*")),
        ("77.3²", Number("77.3", marks="²")),
        ("77.3^a,b", Number("77.3", marks="a,b")),
        ("1,234", Number("1234")),
        ("2 871", Number("2871")),
        ("2\xa0871", Number("2871")),
        ("77,3", Number("77.3")),
        ("0,873", Number("0.873")),
        ("1.2e-3", Number("0.0012")),
        ("1.2 × 10⁻³", Number("0.0012")),
        ("3×10^9", Number("3000000000")),
        (".873", Number("0.873")),
        ("23M", Number("23", unit="M")),
        ("12 ms", Number("12", unit="ms")),
        ("+1.2", Number("1.2", signed=True)),
        ("↑1.2", Number("1.2", marks="↑", signed=True)),
        ("(77.3)", Number("77.3")),
        ("- / 88.5", Number("88.5")),
    ],
)
def test_one_number(text, number):
    assert parse_numbers(text) == (number,)


def test_numbers_between_slashes():
    assert parse_numbers("81.2/88.5") == parse_numbers("81.2 / 88.5") == (Number("81.2"), Number("88.5"))


@pytest.mark.parametrize(
    "text",
    [
        "",
        "-",
        "N/A",
        "[12]",
        "[3, 4]",
        "ResNet-50",
        "3D",
        "5-shot",
        "224×224",
        "10-20",
        "0.1-0.5",
        "0.1-0.01",
        "77.3 78.1",
        "1.2.3",
    ],
)
def test_no_number(text):
    assert parse_numbers(text) == ()
