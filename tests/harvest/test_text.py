import httpx
import pytest

from harvest.text import decode
from harvest.web import Response

WESTERN, CZECH = "“Ação” e reação", "Příliš žluťoučký kůň"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((WESTERN, encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")),
        ("Сортировка таблиц приливов и отливов", "cp1251"),
        ("基于深度学习的图像分类方法研究", "gb18030"),
        ("潮汐表の並べ替えについて", "cp932"),
    ],
)
def test_a_file_in_a_common_encoding(text, encoding):
    entry = f"@article{{key,\n  title = {{{text}}},\n  year = 2008\n}}\n"
    assert decode(entry.encode(encoding)) == entry


@pytest.mark.parametrize(
    ("text", "encoding", "by_http", "by_page"),
    [
        (CZECH, "cp1250", "", "windows-1250"),
        (CZECH, "cp1250", "windows-1250", "iso-8859-1"),
        (CZECH, "cp1250", "nonsense", "windows-1250"),
        (CZECH, "cp1250", "utf-8", "windows-1250"),
        ("Приливы", "koi8-r", '"KOI8-R"; level=1', ""),
        (WESTERN, "cp1252", "", "iso-8859-1"),
        (WESTERN, "utf-8", "iso-8859-1", "iso-8859-1"),
        (WESTERN, "utf-8-sig", "iso-8859-1", ""),
        (WESTERN, "utf-16", "utf-16", ""),
    ],
)
def test_a_page_with_a_declared_charset(text, encoding, by_http, by_page):
    page = f'<html><meta charset="{by_page}"><title>{text}</title></html>'
    headers = httpx.Headers({"Content-Type": f"text/html; charset={by_http}"})
    assert Response("", 200, headers, page.encode(encoding)).text == page
