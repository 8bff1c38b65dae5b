from tests.builders import SAMPLES
from tests.stress.damages import damaged_copies


def test_the_damages_are_seeded_distinct_and_of_every_kind():
    originals = {"tern": (SAMPLES / "pdfs" / "tern.pdf").read_bytes()}
    copies = damaged_copies(originals, 80, 0)
    assert copies == damaged_copies(originals, 80, 0) != damaged_copies(originals, 80, 1)
    assert len({*copies.values(), *originals.values()}) == 81
    assert len({name.split("-")[-1] for name in copies}) == 9
