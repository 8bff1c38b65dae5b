"""The words in a picture, from the tesseract program."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray

from telin.errors import UnreadablePaperError
from telin.records import Box

WHOLE_PAGE, ONE_BLOCK, SPARSE_TEXT = "3", "6", "11"
"""Its modes of page segmentation."""


class SeenWord(NamedTuple):
    """In pixels."""

    text: str
    box: Box
    baseline: float
    line_height: float
    """From the top of its line's ascenders to the foot of the descenders."""
    confidence: float
    """Of 100."""


def find_tesseract() -> str | None:
    return shutil.which("tesseract")


def see_words(program: str, image: NDArray[np.uint8], dpi: float, mode: str) -> list[SeenWord]:
    """The upright words of a grey image, in reading order."""
    command = [program, "stdin", "stdout", "--dpi", str(round(dpi)), "--psm", mode, "-l", "eng"]
    command += ["-c", "tessedit_create_hocr=1", "-c", "tessedit_do_invert=0"]
    picture = b"P5 %d %d 255\n" % image.shape[::-1] + image.tobytes()
    # Papers are read in parallel, a process each.
    done = subprocess.run(command, input=picture, capture_output=True, env=os.environ | {"OMP_THREAD_LIMIT": "1"})
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip()
        why = "its English data is not installed" if "eng.traineddata" in said else said.rpartition("\n")[2]
        raise UnreadablePaperError(f"tesseract failed: {why or f'exit status {done.returncode}'}")
    return list(_words(ElementTree.fromstring(done.stdout)))


def _words(hocr: ElementTree.Element) -> Iterator[SeenWord]:
    for line in hocr.iterfind(".//{*}p/{*}span"):
        of_line = _properties(line)
        if "textangle" in of_line:
            continue
        (left, _, _, bottom), (slope, rise) = of_line["bbox"], of_line.get("baseline", (0, 0))
        for word in line:
            if text := "".join(word.itertext()).strip():
                of_word = _properties(word)
                box = Box(*of_word["bbox"])
                baseline = bottom + rise + slope * (box.centre[0] - left)
                yield SeenWord(text, box, baseline, max(1.0, of_line["x_size"][0]), of_word["x_wconf"][0])


def _properties(element: ElementTree.Element) -> dict[str, list[float]]:
    entries = (entry.split() for entry in element.attrib["title"].split(";"))
    return {name: list(map(float, values)) for name, *values in entries}
