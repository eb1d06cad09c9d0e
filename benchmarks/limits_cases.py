"""An input just past each limit. Every address is that of a server which the case itself starts on loopback."""

import io
import itertools
import json
import lzma
import os
import socket
import time
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import httpx
import pypdfium2

from ontodoc import Library, Record
from tests.extraction.samples import raw_pdf, stream
from tests.harvest.servers import serving
from tests.pdfs import EXAMPLES

RDF = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:dc="http://purl.org/dc/terms/">'
XML = '<?xml version="1.0" encoding="utf-8"?>'
TITLED = '<rdf:Description rdf:about="http://example.org/a"><dc:title>&e9;</dc:title></rdf:Description></rdf:RDF>'
LAUGHS = '<!DOCTYPE a [<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9)) + "]>"
TRIPLE = "<http://example.org/a> <http://example.org/b> "
ENDLESS_QUERY = "SELECT (COUNT(*) AS ?all) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }"


class Setting(NamedTuple):
    folder: Path
    stack: ExitStack

    @property
    def library(self) -> Path:
        return self.folder / "library"

    def write(self, name: str, content: str | bytes, size: int = 0) -> Path:
        """With a `size`, the file is filled up with a hole."""
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        if size:
            os.truncate(path, size)
        return path

    def address(self, answer: object) -> str:
        site = self.stack.enter_context(serving())
        site.routes["/a"] = answer
        return f"{site.url}/a"

    def silent_port(self) -> int:
        return self.stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1]


class Case(NamedTuple):
    """A command's arguments or a request, and a pattern for the refusal. A fatal one ends the whole command."""

    name: str
    message: str
    arguments: Callable[[Setting], list] | None = None
    request: Callable[[httpx.Client], httpx.Response] | None = None
    waits: float = 0  # seconds
    is_large: bool = False
    is_fatal: bool = False

    @property
    def is_slow(self) -> bool:
        return self.is_large or bool(self.waits)


def cases() -> list[Case]:
    return [*files(), *rdf_files(), *fetching(), *commands(), *requests()]


def added(name: str, message: str, content: Callable[[], str | bytes], size: int = 0, **more: object) -> Case:
    return Case(name, message, lambda setting: ["add", setting.write(name, content(), size)], **more)


def files() -> Iterator[Case]:
    yield added("large.pdf", "limit of 500 MB", lambda: "%PDF-1.4", 500_000_001)
    yield added("slow.pdf", "time limit of 60 s", slow_pdf, waits=60)
    yield added("swelling.pdf", "ran out of memory", swelling_pdf, is_large=True)
    yield added("large.html", "limit of 50 MB", lambda: "<html>".ljust(10_000), 50_000_001)
    yield added("tags.html", "limit of 2,000,000 tags", lambda: "<html>" + "<br>" * 2_000_000)
    yield added("large.bib", "limit of 500 MB", lambda: "@misc{a,", 500_000_001)
    yield added("macros.bib", "limit of 20,000 characters", doubling_macros)
    yield added("late-header.csv", "no table with a Title", lambda: "a,b\n" * 100 + "Title,Year\nSkip Lists,1990\n")
    yield added("deep.json", "not valid JSON", lambda: '[{"a":' * 100_000)
    yield added("deep.xml", "depth in document: 256", lambda: "<a>" * 100_000)
    yield added("laughs.xml", "ill-formed", lambda: f"{LAUGHS}<a>&e9;</a>")
    yield added("long.jsonl", "limit of 10,000,000 characters", lambda: json.dumps({"title": "a" * 10**7}))
    yield added("deep.jsonl", "not one JSON object", lambda: '{"title":' * 100_000)
    yield added("authors.jsonl", "limit of 50,000 authors", lambda: byline(["Ada"] * 50_001))
    yield added("long.ris", "limit of 20,000,000 characters", lambda: f"TY  - JOUR\nTI  - {'a' * 20_000_001}\nER  -\n")


def rdf_files() -> Iterator[Case]:
    yield added("deep.jsonld", "limit of about 1,000 levels", lambda: '{"http://a/b":' * 3000 + "1" + "}" * 3000)
    yield added("deep.rdf", "limit of 256 levels", lambda: XML + RDF + "<rdf:Description><dc:a>" * 100_000)
    yield added("laughs.rdf", "not valid RDF", lambda: XML + LAUGHS + RDF + TITLED)
    yield added("late-laughs.rdf", "not valid RDF", lambda: XML + RDF + LAUGHS + TITLED)
    yield added("long.ttl", "limit of 16 MiB", lambda: f'{TRIPLE}"{"a" * 70_000_000}" .', is_large=True)
    yield added("deep.ttl", "crashed|triple terms", nested_triples)


def fetched(name: str, message: str, answer: Callable[[], object], **more: object) -> Case:
    return Case(name, message, lambda setting: ["add", setting.address(lambda _: answer())], **more)


def fetching() -> Iterator[Case]:
    def endless(start: bytes, piece: bytes, pause: float = 0) -> tuple:
        pieces = (time.sleep(pause) or piece for _ in itertools.count())
        return 200, {}, itertools.chain([start], pieces)

    yield fetched("endless page", "limit of 50 MB", lambda: endless(b"<html>", bytes(1 << 20)))
    yield fetched("endless PDF", "limit of 200 MB", lambda: endless(b"%PDF-", bytes(1 << 20)))
    yield fetched(
        "gzipped page", "limit of 50 MB", lambda: (200, {"Content-Encoding": "gzip"}, zeros(31)), is_large=True
    )
    yield fetched("redirects", "more than 10 redirects", lambda: (302, {"Location": "/a"}, ""))
    yield fetched("Retry-After", "pause of 601 s", lambda: (503, {"Retry-After": "601"}, ""))
    yield fetched("trickle", "limit of 300 s", lambda: endless(b"<html>", b" ", pause=1), waits=300)
    yield Case("silence", "no answer", lambda s: ["add", f"http://127.0.0.1:{s.silent_port()}/"], waits=4 * 60 + 13)


def commands() -> Iterator[Case]:
    def asked(text: str) -> Callable[[Setting], list]:
        return lambda setting: ["query", setting.write("query.rq", text)]

    def texts(setting: Setting) -> list:
        return ["topics", setting.write("texts.jsonl.xz", lzma.compress(bytes(10**7), preset=0) * 101)]

    def vectors(setting: Setting) -> list:
        with Library(setting.library) as library:
            for number in range(12):
                library.add(Record(title=f"Paper {number}", doi=f"10.5555/{number}"))
                library.edit(f"10.5555/{number}", subject="HI"[number % 2])
        return ["train", "--vectors", setting.write("vectors.txt", "1 10001\n")]

    def namesakes(setting: Setting) -> list:
        names = (f"{''.join(letters).title()} Wang" for letters in itertools.product("bdfgk", "aeiou", repeat=2))
        with Library(setting.library) as library:
            library.add(setting.write("wangs.jsonl", byline(list(names))))
        return ["query", "papers-by-author", "--param", "author=Wang"]

    def long_pdf(setting: Setting) -> list:
        with pypdfium2.PdfDocument(EXAMPLES / "papers/skip-lists.pdf") as pdf, Library(setting.library) as library:
            for _ in range(2000):
                pdf.new_page(595, 842)
            pdf.save(content := io.BytesIO())
            library.add(setting.write("long.pdf", content.getvalue()))
        return ["link"]

    def held(setting: Setting) -> list:
        setting.stack.enter_context(setting.stack.enter_context(Library(setting.library)).ledger.transaction())
        return ["remove", "Already Here"]

    def scheduler(setting: Setting) -> list:
        return ["add", EXAMPLES / "papers", "--scheduler", f"tcp://127.0.0.1:{setting.silent_port()}"]

    yield Case("long query", "longer than 100,000 characters", asked("ASK {}" + " " * 100_000))
    yield Case("operators", "more than 2,000 operators", asked("ASK { FILTER(" + "1+" * 2001 + "1) }"))
    yield Case("brackets", "more than 64 deep", asked("ASK " + "{" * 65 + "}" * 65))
    yield Case("namesakes", "more than 500 people", namesakes)
    yield Case("long search", "200 words", lambda _: ["search", "word " * 201])
    yield Case("many topics", "2<=x<=500", lambda _: ["topics", "-k", 501])
    yield Case("large texts", "limit of 1,000,000,000 bytes", texts, is_large=True)
    yield Case("wide vectors", "up to 10,000 numbers", vectors)
    yield Case("many pages", "up to 2,000", long_pdf)
    yield Case("another writer", "writing for 120 s", held, waits=120)
    yield Case("silent store", "timed out", lambda s: ["store", f"http://127.0.0.1:{s.silent_port()}/"], waits=300)
    yield Case("silent scheduler", "no Dask scheduler", scheduler, waits=30, is_fatal=True)


def requests() -> Iterator[Case]:
    def posted(path: str, **body: object) -> Callable[[httpx.Client], httpx.Response]:
        return lambda client: client.post(path, **body)

    def upload(client: httpx.Client) -> httpx.Response:
        return client.post("/api/uploads", files={"files": ("a.pdf", bytes(100_010_001))})

    def crowd(client: httpx.Client) -> httpx.Response:
        def ask(_: int) -> httpx.Response | None:
            try:
                return many.post("/sparql", data=endless)
            except httpx.TimeoutException:
                return None

        many = httpx.Client(base_url=client.base_url, headers=client.headers, timeout=10, limits=httpx.Limits())
        with many, ThreadPoolExecutor(150) as threads:
            return next(filter(None, list(threads.map(ask, range(150)))))

    endless, wide = {"query": ENDLESS_QUERY}, {"query": "SELECT * { ?a ?b ?c . ?d ?e ?f }"}
    yield Case("large upload", "413 .*100 MB", request=upload)
    yield Case("many files", "400 .*1000", request=posted("/api/uploads", files=[("files", ("a.bib", b"a"))] * 1001))
    yield Case("large request", "413", request=posted("/sparql", data={"query": "a" * 5_000_001}))
    yield Case("many fields", "400 .*50000", request=posted("/sparql", data={"a": [""] * 50_001}))
    yield Case("large page", "422 .*1000", request=lambda client: client.get("/api/papers?limit=1001"))
    yield Case(
        "large answer",
        "400 .*67,108,864",
        request=posted("/sparql", data=wide),
    )
    yield Case("slow query", "400 .*limit of 30 s", request=posted("/sparql", data=endless), waits=30)
    yield Case("crowd", "503 The server is busy", request=crowd, is_large=True)


def byline(names: list[str]) -> str:
    return json.dumps({"title": "Many Hands", "authors": names})


def nested_triples() -> str:
    return f"{TRIPLE}<<( " * 200_000 + f"{TRIPLE}1" + ")>>" * 200_000 + "."


def doubling_macros() -> str:
    return '@string{m0 = "ha"}\n' + "".join(f"@string{{m{n + 1} = m{n} # m{n}}}\n" for n in range(60))


def zeros(header: int) -> bytes:
    """Three gigabytes of them, deflated. A block that ends in a full flush can be repeated."""
    packer = zlib.compressobj(9, wbits=header)
    first, block = (packer.compress(bytes(10**7)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return first + block * 300


def swelling_pdf() -> bytes:
    return raw_pdf("/X Do", sixth=stream(zeros(15).decode("latin-1"), "/Subtype/Form/BBox[0 0 9 9]/Filter/FlateDecode"))


def slow_pdf() -> bytes:
    """A form that takes long to parse and draws nothing, used again and again."""
    return raw_pdf("/X Do " * 100_000, sixth=stream("q Q " * 100_000, "/Subtype/Form/BBox[0 0 9 9]"))
