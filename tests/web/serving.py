"""A real server on a loopback port, and clients that act as its visitors do."""

import threading
from contextlib import closing, contextmanager

import httpx
from lxml import html

from ontodoc import Library
from ontodoc.web.server import listen, server_for
from ontodoc.web.site import Site

NAME, PASSWORD = "helena", "correct horse"
BROWSER = {"Accept": "text/html,*/*;q=0.8"}
HOSTILE = """=HYPERLINK("x") <script>alert('t')</script> & <img src=x onerror=alert(1)> "Quoted" {{ 7*7 }}"""


def author(name, **details):
    return {"name": name, "affiliations": ["University of Northmere"], **details}


MARWICK = author("Helena Marwick", email="marwick@private.example.org")
RECORDS = [
    {
        "title": "Adaptive Skip Lists for Inverted Indexes",
        "authors": [MARWICK, author("Tomás Quiroga")],
        "abstract": "We place skip pointers in posting lists where the query log shows that searches follow them.",
        "year": 2009,
        "venue": "Journal of Sample Retrieval",
        "pages": "11-19",
        "doi": "10.5555/skip",
        "keywords": ["inverted index"],
        "subjects": ["H.3.3"],
    },
    {
        "title": "Compressing Posting Lists of Inverted Indexes",
        "authors": [{"name": "Kenji Morishiro", "email": "kenji@private.example.org"}],
        "abstract": "Posting lists shrink when searches skip over compressed blocks of an inverted index.",
        "year": 2012,
        "subjects": ["H.3.1"],
    },
    {"title": "Energy-Aware Routing of Sensor Packets", "authors": [MARWICK], "year": 2012, "subjects": ["C.2.2"]},
    {
        "title": HOSTILE,
        "authors": [{"name": HOSTILE, "is_organization": True}],
        "url": "javascript:alert(1)",
        "keywords": ["routing", "sensor packets", HOSTILE],
    },
]


class Served:
    def __init__(self, site, address, library):
        self.site, self.address, self.library = site, address, library
        self._clients = []

    def client(self, **options):
        self._clients.append(client := httpx.Client(base_url=self.address, timeout=60, verify=False, **options))
        return client

    def token(self):
        return self.library.users.issue("token", NAME)

    def script(self):
        return self.client(headers={"Authorization": f"Bearer {self.token()}"})

    def browser(self):
        """Signed in."""
        cookies = {self.site.cookie: self.library.users.issue("session", NAME)}
        return self.client(headers=BROWSER, cookies=cookies, follow_redirects=True)

    def close(self):
        for client in self._clients:
            client.close()


@contextmanager
def serving(folder, *, account=True, **settings):
    with (
        Library(folder) as library,
        listen("127.0.0.1", 0) as listener,
        closing(Site(folder=folder, **settings)) as site,
    ):
        if account and not library.users.names():
            library.users.add(NAME, PASSWORD)
        server = server_for(site)
        thread = threading.Thread(target=server.run, args=[[listener]])
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread.start()
        try:
            with closing(Served(site, address, library)) as served:
                yield served
        finally:
            server.should_exit = True
            thread.join()


def page(response):
    return html.fromstring(response.text)


def text_of(response):
    return " ".join(page(response).find(".//main").text_content().split())


def submit(client, response, form="#record", **changes):
    """Send a page's form as a browser would, with some inputs changed. A list stands for all inputs of a name."""
    (element,) = page(response).cssselect(form)
    values = {}
    for name, value in element.form_values():
        values.setdefault(name, []).append(value or "")
    return client.post(element.action, data=values | {name.replace("__", "."): v for name, v in changes.items()})
