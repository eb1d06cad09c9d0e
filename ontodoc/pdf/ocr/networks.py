"""The two PP-OCR networks that come in RapidOCR's wheel: one finds lines of text, the other reads a line.

They are run directly, since layout needs the place of each character, and nothing may ever be downloaded.
"""

from functools import cache
from importlib.metadata import files
from typing import Any, NamedTuple

import cv2
import numpy as np
import onnxruntime
from numpy.typing import NDArray

from ontodoc.errors import MissingExtraError

Pixels = NDArray[Any]  # grey levels in rows, 0 for black

_FINDING_SIDE = 1280
_READING_HEIGHT = 48
_SQUEEZE = 0.85  # narrower lines are read sooner; below about 0.7, letters get lost


class RecognizedLine(NamedTuple):
    text: str
    places: list[float]  # of each character, in pixels from the left
    confidence: float


def find_text(page: Pixels) -> Pixels:
    """A mask of the page's size that is 1 along the middle of each line of text."""
    height, width = page.shape
    size = [max(1, round(side * _FINDING_SIDE / max(page.shape) / 32)) * 32 for side in (width, height)]
    chances = _run("det", cv2.resize(page, size, interpolation=cv2.INTER_AREA))[0]
    return np.asarray(cv2.resize(chances, (width, height)) > 0.3, np.uint8)


def read_line(line: Pixels) -> RecognizedLine:
    height, width = line.shape
    chances = _run(
        "rec", cv2.resize(line, (max(32, int(_SQUEEZE * _READING_HEIGHT * width / height)), _READING_HEIGHT))
    )
    best = chances.argmax(axis=1)
    # CTC: a character may last for several steps, and 0 stands for none.
    steps = np.flatnonzero((best != 0) & (np.diff(best, prepend=0) != 0))
    text = "".join(_alphabet()[index] for index in best[steps])
    confidence = float(chances[steps, best[steps]].mean()) if text else 0.0
    return RecognizedLine(text, ((steps + 0.5) * width / len(best)).tolist(), confidence)


def _run(task: str, image: Pixels) -> Pixels:
    batch = np.tile(image.astype(np.float32) / 127.5 - 1, (1, 3, 1, 1))
    result: Pixels = _session(task).run(None, {"x": batch})[0][0]
    return result


@cache
def _alphabet() -> str:
    characters: str = _session("rec").get_modelmeta().custom_metadata_map["character"]
    return "\0" + characters.replace("\n", "") + " "


@cache
def _session(task: str) -> Any:
    models = [file for file in files("rapidocr") or () if file.match(f"PP-OCRv6_{task}_*.onnx")]
    if not models:
        raise MissingExtraError("Reading a scanned page", "ocr")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # files are read in parallel already
    options.enable_cpu_mem_arena = False  # or a worker keeps its peak memory for good
    return onnxruntime.InferenceSession(models[0].locate(), options, providers=["CPUExecutionProvider"])
