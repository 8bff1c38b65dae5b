import pytest
from telin.link.metrics import higher_is_better, is_share, metrics_in

from telin.link.acronyms import find_acronyms
from telin.link.names import bare_name, name_key


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("WMT'14 En→De", "WMT2014 English-German"),
        ("Acc. (%)", "accuracy"),
        ("SQuAD v1.1", "SQuAD1.1"),
        ("the CIFAR10 dataset", "CIFAR-10 [12]"),
        ("F-score", "F1"),
        ("×4", "4x"),
    ],
)
def test_spellings_of_one_name(one, other):
    assert name_key(one) == name_key(other)


@pytest.mark.parametrize(("one", "other"), [("En-De", "De-En"), ("CIFAR-10", "CIFAR-100"), ("ROUGE-1", "ROUGE-L")])
def test_different_names(one, other):
    assert name_key(one) != name_key(other)


@pytest.mark.parametrize(
    ("printed", "name"),
    [
        ("FooNet† [3, 4]", "FooNet"),
        ("FooNet (Li et al., 2019a)", "FooNet"),
        ("FooNet (Li and Wu 2019) + CRF", "FooNet + CRF"),
        ("FooNet (large)", "FooNet (large)"),
    ],
)
def test_citations_and_marks_are_no_part_of_a_name(printed, name):
    assert bare_name(printed) == name


def test_acronyms_in_both_orders_and_no_others():
    text = ["We use the Big Tree Bank (BTB) (Li et al., 2019) for NER (named entity recognition) on a card (GPU)."]
    assert find_acronyms(text) == {"BTB": "Big Tree Bank", "NER": "named entity recognition"}


@pytest.mark.parametrize(
    "metric", ["Test perplexity", "Top-1 Error Rate", "WER", "Bit per Character (BPC)", "Mean Rank"]
)
def test_lower_is_better(metric):
    assert higher_is_better(metric) is False


@pytest.mark.parametrize("metric", ["Accuracy", "BLEU score", "Rank-1", "MRR"])
def test_higher_is_better(metric):
    assert higher_is_better(metric)


def test_only_shares_change_scale():
    assert [is_share(metric) for metric in ("F1", "R@10", "BPC", "PSNR", "Score")] == [True, True, False, False, False]


def test_metrics_in_a_caption():
    assert metrics_in("Top-1 err., mAP, Hits@10, ROUGE-L and word error rate") == [
        "Top-1 Error",
        "mAP",
        "Hits@10",
        "ROUGE-L",
        "WER",
    ]
