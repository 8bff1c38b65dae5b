"""The words for how a system was run, and for the split that it was scored on."""

import re
from collections.abc import Iterable, Iterator

from telin.link.names import Field, Found, Name

_COUNTS = {"zero": "0", "one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "eight": "8", "ten": "10"}
_COUNT = rf"(?:(?<![\d.])\d+|{'|'.join(_COUNTS)})"
_SETTING = re.compile(
    rf"""(?<![^\W\d])(?:
      (?P<either>(?:zero|0)[-\s]*(?:/|and|or|&)\s?few[-\s]shots?)
    | (?P<ways>{_COUNT})[-\s]?ways?
    | (?P<shots>{_COUNT}|few)[-\s]?\s?shots?(?:\s(?:setting|prompting))?
    | shots?\s?=\s?(?P<shots_after>\d+)
    | (?P<shown>{_COUNT})\s(?:(?:in-context|few-shot)\s(?:examples|exemplars|demonstrations)|exemplars|demonstrations)
    | (?<![-\w])(?:
        (?P<zero>(?-i:ZS))
      | (?P<kind_of_reasoning>(?-i:[A-Z]))-(?-i:CoT) | (?P<programs>(?-i:PoT)|programs?[-\s]of[-\s]thoughts?)
      | (?P<reasoning>(?-i:Co[Tt]|COT)|chain[-\s]of[-\s]thoughts?)
      | maj(?:ority)?1?\s?@\s?(?P<votes>\d+|k)
      | (?P<consistent>self[-\s]consistency) | (?P<voting>majority\svot(?:e|ing))
      | (?P<probe>linear[-\s](?:prob(?:e|es|ing)|eval(?:uation)?))
      | (?P<tuned>(?:full(?:y)?[-\s])?fine[-\s]?tun(?:ed?|ing)|(?-i:FT))
    )(?!-\w)
    )(?![^\W\d])""",
    re.IGNORECASE | re.VERBOSE,
)
_MAY_HAVE_SETTING = re.compile(
    r"shot|in-context|exemplars|demonstrations|way|zs|cot(?![a-z])|pot(?![a-z])|thought|maj|self[-\s]consist"
    r"|linear[-\s](?:prob|eval)|fine[-\s]?tun|ft(?![a-z])"
)
_SPELLED = {
    "ways": ("ways", "{}-way"),
    "shots": ("shots", "{}-shot"),
    "shots_after": ("shots", "{}-shot"),
    "shown": ("shots", "{}-shot"),
    "zero": ("shots", "0-shot"),
    "reasoning": ("reasoning", "CoT"),
    "kind_of_reasoning": ("reasoning", "{}-CoT"),
    "programs": ("reasoning", "PoT"),
    "votes": ("voting", "maj@{}"),
    "voting": ("voting", "majority vote"),
    "consistent": ("voting", "self-consistency"),
    "probe": ("training", "linear probe"),
    "tuned": ("training", "fine-tuned"),
}
FEW_SHOT, VOTING = "few-shot", "voting"
_KINDS = ("training", "ways", "shots", "reasoning", "voting")

_SPLIT = re.compile(
    r"(?<![^\W\d_])(?:(?P<test_dev>test[-\s]?dev)|(?P<test_std>test[-\s]?(?:std|standard))|(?P<test>test(?:ing)?)"
    r"|(?<!cross[-\s])(?P<dev>dev(?:el(?:opment)?)?|(?:mini-?)?val(?:id(?:ation)?)?)|(?P<train>train(?:ing)?))"
    r"(?:\s?20\d\d)?(?:\.?[-\s](?:sets?|splits?))?(?![^\W\d_]|-time)",
    re.IGNORECASE,
)
_MAY_HAVE_SPLIT = re.compile(r"test|dev|train|val(?!u)")


def setting_name(kind: str, text: str) -> Name:
    """Its `base` is its kind: an entry has one setting of each."""
    return Name(Field.SETTING, text, text, listed=True, base=kind)


def find_settings(text: str) -> Iterator[Found]:
    for found in _SETTING.finditer(text) if _MAY_HAVE_SETTING.search(text.lower()) else ():
        if (group := found.lastgroup or "") in _SPELLED:
            (kind, template), said = _SPELLED[group], found[group].lower()
            said = said.upper() if kind == "reasoning" else said
            yield Found(setting_name(kind, template.format(_COUNTS.get(said, said))), *found.span())


def spelled_setting(settings: Iterable[Name]) -> str:
    """Of two of a kind the later counts, but "few-shot" never replaces a number."""
    by_kind = {one.base: one.text for one in sorted(settings, key=lambda one: one.text != FEW_SHOT)}
    return " ".join(by_kind[kind] for kind in _KINDS if kind in by_kind)


def find_splits(text: str) -> Iterator[Found]:
    for found in _SPLIT.finditer(text) if _MAY_HAVE_SPLIT.search(text.lower()) else ():
        split = (found.lastgroup or "").replace("_", "-")
        yield Found(Name(Field.SPLIT, split, split, listed=True), *found.span())


def ranked_as(split: str) -> str:
    """Test-dev is the test set on which papers compare themselves."""
    return "test" if split in ("", "test-dev") else split
