import os
import signal
import subprocess
import sys

import psutil
import pytest
from telin.link.forks import Forks

from telin.link.facts import Facts
from telin.run.link import Linking, LinkOptions
from tests.builders import LetterEmbedder, paper, shipped_linker, table, taxonomy_of

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the work is shared out on Linux only")

ITEMS = list(range(24))


def mapped(work, shared=()):
    return Forks(3).map(work, ITEMS, [1] * len(ITEMS), shared)


def test_the_answers_keep_their_order_and_come_from_all_processes():
    squares, processes = zip(*mapped(lambda item: (item**2, os.getpid())), strict=True)
    assert list(squares) == [item**2 for item in ITEMS]
    assert len(set(processes)) == 3
    assert not any(map(psutil.pid_exists, set(processes) - {os.getpid()}))


def test_a_few_items_stay_in_this_process():
    assert set(Forks(3).map(lambda _: os.getpid(), ITEMS[:5], [1] * 5, ())) == {os.getpid()}


def test_a_shared_object_comes_back_as_itself():
    shared, other = Forks(), Forks()
    found = mapped(lambda _: (shared, other), [shared])
    assert all(first is shared for first, _ in found)
    assert not all(second is other for _, second in found)


def test_the_share_of_a_killed_process_is_still_done():
    parent = os.getpid()
    assert mapped(lambda item: item if os.getpid() == parent else os.kill(os.getpid(), signal.SIGKILL)) == ITEMS


def test_an_error_in_another_process_is_raised_in_this_one():
    with pytest.raises(ZeroDivisionError):
        mapped(lambda item: 1 / (item - 1))


def test_no_process_outlives_a_killed_run():
    code = (
        "import os, time; from telin.link.forks import Forks\n"
        "def job(): os.write(1, b'started\\n'); time.sleep(20); os.write(1, b'outlived')\n"
        "with Forks(2).beside(job, ()) as wait: wait()"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as run:
        run.stdout.readline()
        run.kill()
        # The pipe ends when the last process that has it does.
        assert run.stdout.read() == b""


@pytest.mark.parametrize("boards", [(), ("Tagging,Oak,F1,1-100",)])
def test_a_link_in_two_processes_gives_what_one_gives(tmp_path, boards):
    papers = {
        f"p{number}": paper(
            "FooNet: On {task tagging}\nWe test {model FooNet} on {dataset Oak}.",
            table(f"Model | F1\nAshNet [1] | 71.3\nFooNet (ours) | *{75 + number}.5", "Results on Oak."),
        )
        for number in range(16)
    }
    setting = LinkOptions(taxonomy_of(tmp_path, *boards) if boards else None)
    one, two = (Linking(papers, setting, LetterEmbedder(), shipped_linker(), count).link(Facts()) for count in (1, 2))
    assert len(one.best) == len(papers)
    assert two.verdicts == one.verdicts
