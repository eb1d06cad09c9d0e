import subprocess
import sys

import pytest

from ontodoc.normalize.detect import detect_language


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("On the sorting of tide tables", "eng"),
        ("ON THE SORTING\nOF TIDE TABLES \ud800", "eng"),
        ("Uma proposta para a ordenação de tabelas", "por"),
        ("Über das Sortieren von Tafeln mit wenig Speicher", "deu"),
        ("潮汐表の並べ替えについて", "jpn"),
        ("基于深度学习的图像分类方法研究", "zho"),
        ("В тази статия е представен нов метод за сортиране на таблици, които са твърде големи за паметта.", "bul"),
        ("В этой статье предлагается новый метод сортировки таблиц, который не требует много памяти.", "rus"),
        ("I denne oppgaven undersøker vi hvordan tabeller kan sorteres uten å bruke mye minne.", "nor"),
        ("I denne afhandling undersøger vi, hvordan tabeller kan sorteres uden at bruge meget hukommelse.", "dan"),
        ("V tomto článku sa zaoberáme triedením tabuliek, ktoré sú príliš veľké pre pamäť počítača.", "slk"),
        ("V tomto článku se zabýváme tříděním tabulek, které jsou příliš velké pro paměť počítače.", "ces"),
    ],
)
def test_language(text, language):
    assert detect_language(text) == language


@pytest.mark.parametrize(
    "text", ["", "潮汐表排序方法研究", "Quicksort", "Editorial", "10.1145/361219.361220", "x = y + z (2) f(x) dx"]
)
def test_a_text_that_does_not_settle_it(text):
    assert detect_language(text) is None


def test_nothing_that_downloads_is_loaded():
    script = "import sys; from ontodoc.normalize.detect import *; detect_language('On the tides'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "fasttext" in loaded and "requests" not in loaded
