"""One key for a dataset that papers spell differently: "COCO" and "MS COCO", "CNN-DM" and "CNN/Daily Mail"."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from telin.link.knowledge.aliases import Aliases
from telin.link.knowledge.lexicon import entity_words
from telin.link.results.agreement import Spot
from telin.link.results.open.found import Naming
from telin.link.results.open.full_names import shortens
from telin.read.entities.words import is_number

_MOST_COMPARED = 200
_LIKELY_TASK = 0.1
_GOES_WITHOUT_SAYING = ("english", "data")
_SHORTEST_NAME = 3


def one_key_a_dataset(
    namings: Mapping[Spot, Naming],
    tables: Mapping[Spot, tuple[int, int]],
    spellings: Mapping[str, str],
    aliases: Aliases,
) -> dict[str, str]:
    """For each key that is another's spelling, the key that more papers use.

    Both must serve one task, and no table may have both. A name that fits two others joins neither.
    """
    in_tables = defaultdict(set)
    tasks: defaultdict[str, set[str]] = defaultdict(set)
    for spot, naming in namings.items():
        in_tables[naming.dataset.key].add(tables[spot])
        tasks[naming.dataset.key] |= {key for key, task in naming.tasks.items() if task.odds >= _LIKELY_TASK}
    fuller = defaultdict(list)
    for short, long in _alike(spellings):
        apart = aliases.parts(spellings[short], spellings[long]) or not in_tables[short].isdisjoint(in_tables[long])
        if not (apart or _adds_a_name(spellings[short], spellings[long])) and not tasks[short].isdisjoint(tasks[long]):
            fuller[short].append(long)

    def rank(key: str) -> tuple[int, int, str]:
        return len({paper for paper, _ in in_tables[key]}), len(key), key

    renamed: dict[str, str] = {}
    for short, longs in sorted(fuller.items()):
        if len(longs) == 1 or all(short in long for long in longs):
            group = [renamed.get(key, key) for key in (short, *longs)]
            renamed |= dict.fromkeys((short, *longs, *group), max(group, key=rank))
    return {key: renamed.get(leader, leader) for key, leader in renamed.items()}


def _adds_a_name(short: str, long: str) -> bool:
    """ "Restaurant" spells out "REST", but "ElmQA" is not "ELM"."""
    return long.lower().startswith(short.lower()) and long[len(short) :][:1].isupper()


def _alike(spellings: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Each shorter name with a longer one."""
    keys = {"".join(entity_words(text)): key for key, text in sorted(spellings.items())}
    buckets = defaultdict(list)
    for form, key in keys.items():
        text = spellings[key]
        if len(form) >= _SHORTEST_NAME and not text.islower():
            buckets[form[0], *sorted(filter(is_number, entity_words(text)))].append(key)
        first, _, rest = text.partition(" ")
        cores = ["".join(word for word in entity_words(text) if word not in _GOES_WITHOUT_SAYING)]
        if first.isalpha() and first.isupper():
            cores.append("".join(entity_words(rest)))
        yield from (
            (keys[core], key) for core in cores if core != form and core in keys and len(core) >= _SHORTEST_NAME
        )
    for bucket in buckets.values():
        for short in bucket[:_MOST_COMPARED]:
            yield from (
                (short, long) for long in bucket[:_MOST_COMPARED] if shortens(spellings[short], spellings[long])
            )
