"""Seeded ways to damage a PDF: as disks, downloads and careless programs do, and inside its compressed streams."""

import random
import re
import zlib

_NUMBER = re.compile(rb"(?<![\w.])-?\d+(?:\.\d+)?")
_EXTREMES = (b"0", b"-1", b"0.00001", b"65536", b"2147483648", b"-99999999", b"9" * 40, b"null")


def _span(content, rng):
    start = rng.randrange(len(content))
    return start, min(len(content), start + rng.choice((1, 16, 512, 4096)))


def cut_short(content, rng):
    return content[: rng.randrange(len(content))]


def flip_bits(content, rng):
    flipped = bytearray(content)
    for _ in range(rng.choice((1, 4, 32))):
        flipped[rng.randrange(len(content))] ^= 1 << rng.randrange(8)
    return bytes(flipped)


def blank_a_block(content, rng):
    start, stop = _span(content, rng)
    return content[:start] + rng.choice((bytes, rng.randbytes))(stop - start) + content[stop:]


def drop_a_block(content, rng):
    start, stop = _span(content, rng)
    return content[:start] + content[stop:]


def repeat_a_block(content, rng):
    start, stop = _span(content, rng)
    return content[:start] + content[start:stop] * rng.choice((2, 50)) + content[stop:]


def add_junk(content, rng):
    junk = rng.randbytes(rng.choice((8, 900, 5000)))
    return rng.choice((junk + content, content + junk))


def _replace_some(pattern, new, content, rng):
    found = list(pattern.finditer(content))
    for one in sorted(rng.sample(found, min(len(found), rng.choice((1, 3, 20)))), key=lambda one: -one.start()):
        content = content[: one.start()] + new(found) + content[one.end() :]
    return content


def extreme_numbers(content, rng):
    return _replace_some(_NUMBER, lambda _: rng.choice(_EXTREMES), content, rng)


def cross_references(content, rng):
    return _replace_some(re.compile(rb"\d+ 0 R"), lambda found: rng.choice(found)[0], content, rng)


def swap_names(content, rng):
    return _replace_some(re.compile(rb"/[A-Za-z]\w*"), lambda found: rng.choice(found)[0], content, rng)


def in_a_stream(content, rng):
    """The stream stays valid, so the damage gets past the checksum to the pages' contents, fonts or objects."""
    streams = list(re.finditer(rb"/Length (\d+) *\n/Filter /FlateDecode\n>>\nstream\n", content))
    pages = [one for one in streams if b" Tf" in _inflated(content, one)]
    stream = rng.choice(rng.choice((streams, pages)))
    damage = rng.choice(
        (cut_short, flip_bits, drop_a_block, repeat_a_block, extreme_numbers, cross_references, swap_names)
    )
    length, start = int(stream[1]), stream.end()
    packed = zlib.compress(damage(_inflated(content, stream), rng), 9).ljust(length, b"\0")
    head = content[: stream.start(1)] + b"%d" % len(packed) + content[stream.end(1) : start]
    return head + packed + content[start + length :]


def _inflated(content, stream):
    return zlib.decompress(content[stream.end() : stream.end() + int(stream[1])])


_WHOLE_FILE = (cut_short, flip_bits, blank_a_block, drop_a_block, repeat_a_block, add_junk, extreme_numbers, swap_names)


def damaged_copies(originals, count, seed):
    """By a name that says what was done. No two are the same, and none is an original."""
    rng, copies, seen = random.Random(seed), {}, set(originals.values())
    while len(copies) < count:
        name, damage = rng.choice(sorted(originals)), rng.choice((in_a_stream, rng.choice(_WHOLE_FILE)))
        if (content := damage(originals[name], rng)) not in seen:
            seen.add(content)
            copies[f"{len(copies):03}-{name}-{damage.__name__}"] = content
    return copies
