"""Real HTTP servers on loopback, and invented pages and records for them to serve."""

import threading
from contextlib import contextmanager, suppress
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

ABSTRACT = (
    "We describe a way to keep tide tables in balanced trees, and show that it answers range queries in logarithmic"
    " time. On the records of forty harbours it needs a third of the memory of the best earlier method."
)
SURNAMES = ["Okafor", "Lindqvist", "Marwick", "Tanaka", "Baptiste", "Novak", "Quispe", "Haddad", "Brandt", "Ferrand"]
TOPICS = ["Tide Tables", "Glacier Maps", "Bee Dances", "Cargo Ports", "Folk Songs", "Salt Mines", "Night Trains"]


class Site:
    """`routes` maps a path to a body, to (status, headers, body), or to a function of the query that gives either."""

    def __init__(self):
        self.url, self.routes, self.requests, self.agents = "", {}, [], set()

    def answer(self, target):
        parts = urlsplit(target)
        route = self.routes.get(target, self.routes.get(parts.path, (404, {}, "<title>Not Found</title>")))
        answer = route(dict(parse_qsl(parts.query))) if callable(route) else route
        return answer if isinstance(answer, tuple) else (200, {}, answer)


@contextmanager
def serving(host="127.0.0.1"):
    site = Site()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            site.requests.append(self.path)
            site.agents.add(self.headers["User-Agent"])
            site.accept = self.headers["Accept"]
            status, headers, body = site.answer(self.path)
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            with suppress(ConnectionError):
                for chunk in [body] if isinstance(body, str | bytes) else body:
                    self.wfile.write(chunk.encode() if isinstance(chunk, str) else chunk)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer((host, 0), Handler) as server:
        site.url = f"http://{host}:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield site
        finally:
            server.shutdown()


def in_turn(*answers):
    """A route that gives each answer once, and the last from then on."""
    remaining = list(answers)
    return lambda _: remaining.pop(0) if len(remaining) > 1 else remaining[0]


def title_of(number):
    return f"Indexing {TOPICS[number % len(TOPICS)]} of Region {number}"


def paper_page(title, authors, abstract=ABSTRACT, pdf=""):
    tags = [("citation_title", title), *(("citation_author", name) for name in authors), ("citation_pdf_url", pdf)]
    head = "".join(f'<meta name="{name}" content="{escape(value)}">' for name, value in tags)
    return f"<html><head>{head}</head><body><h1>{escape(title)}</h1><h2>Abstract</h2><p>{escape(abstract)}</p></body>"


def result_page(links, onward=""):
    items = "".join(
        f'<li><a href="{href}">{escape(title)}</a> <a href="/by/x">Ada Okafor</a></li>' for href, title in links
    )
    pager = f'<a href="{onward}">Next ›</a>' if onward else ""
    return f'<html><body><nav><a href="/about">About this library of ours</a></nav><ul>{items}</ul>{pager}</body>'


def oai_response(body, time="2024-05-06T07:08:09Z"):
    return (
        '<?xml version="1.0" encoding="UTF-8"?><OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">'
        f"<responseDate>{time}</responseDate><request>http://example.org/oai</request>{body}</OAI-PMH>"
    )


def oai_record(number, elements=None, deleted=False):
    header = f"<identifier>oai:example:{number}</identifier><datestamp>2024-01-01</datestamp>"
    if deleted:
        return f'<record><header status="deleted">{header}</header></record>'
    elements = (
        elements or f"<dc:title>{title_of(number)}</dc:title><dc:creator>{SURNAMES[number % 10]}, Ada</dc:creator>"
    )
    namespaces = 'xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:dcterms="http://purl.org/dc/terms/"'
    return f"<record><header>{header}</header><metadata><dc {namespaces}>{elements}</dc></metadata></record>"


def oai_list(records, token=""):
    return oai_response(f"<ListRecords>{''.join(records)}<resumptionToken>{token}</resumptionToken></ListRecords>")


def oai_error(code):
    return oai_response(f'<error code="{code}">No.</error>')
