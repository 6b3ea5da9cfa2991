"""A web site on the loopback address."""

from contextlib import suppress
from http.server import BaseHTTPRequestHandler

from support.loopback import LoopbackServer


class Site(LoopbackServer):
    """`pages` maps a path to HTML, or to (status, headers, chunks of the body)."""

    def __init__(self):
        super().__init__(Handler)
        self.pages = {}
        self.visits = []
        self.hosts = []
        self.posts = []


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self.server.posts.append((self.path, body, self.headers["Authorization"]))
        self.do_GET()

    def do_GET(self):
        self.server.visits.append(self.path)
        self.server.hosts.append(self.headers["Host"])
        page = self.server.pages.get(self.path.partition("?")[0], (404, {}, []))
        if isinstance(page, str):
            html = f"<html><body><nav>Menu</nav><article><p>{page}</p></article></body></html>"
            page = 200, {"Content-Type": "text/html; charset=utf-8"}, [html.encode()]
        status, headers, chunks = page
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(ConnectionError):
            for chunk in chunks:
                self.wfile.write(chunk)
