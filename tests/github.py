"""A loopback server that answers as GitHub's REST documentation says."""

import base64
import hashlib
import json
import os
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

NOT_FOUND = (404, {}, '{"message": "Not Found"}')


class GitHub(ThreadingHTTPServer):
    """Serves the Releases of `org/ferry`, `files` under `/plain/`, and with `private` a folder of repositories."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {}
        self.releases = []  # newest first
        self.private = None  # the folder, and the token that opens it
        self.last_page = 100
        self.limit = 5000
        self.script = []  # answers to give first: each a status, headers and a body
        self.refusals = {}  # answers to every path that holds these words
        self.requests = []
        self.statuses = []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()

    def asked(self, words):
        return [path for path, _ in self.requests if words in path]

    def answer(self, url):
        path, query = unquote(url.path), dict(parse_qsl(url.query))
        if self.script:
            return self.script.pop(0)
        if refusal := next((answer for words, answer in self.refusals.items() if words in path), None):
            return refusal
        if path.removeprefix("/plain/") in self.files:
            return 200, {}, self.files[path.removeprefix("/plain/")]
        left = self.limit - len(self.requests)
        status, headers, body = self._route(path, query) if left >= 0 else (403, {}, "API rate limit exceeded")
        budget = {"X-RateLimit-Remaining": max(left, 0), "X-RateLimit-Reset": int(time.time()) + 3600}
        return status, headers | budget, body if isinstance(body, str) else json.dumps(body)

    def _route(self, path, query):
        match path.partition("/repos/org/ferry/")[2].split("/"):
            case ["releases"]:
                return self._page(self.releases, path, query)
            case ["releases", "tags", *tag]:
                return next(((200, {}, one) for one in self.releases if one["tag_name"] == "/".join(tag)), NOT_FOUND)
        return NOT_FOUND

    def _page(self, items, path, query):
        page, size = int(query.get("page", 1)), min(100, int(query.get("per_page", 30)))
        if page > self.last_page:
            return 422, {}, "{}"
        more = {"Link": f'<{self.url}{path}?{urlencode(query | {"page": page + 1})}>; rel="next"'}
        return 200, more if page * size < len(items) else {}, items[(page - 1) * size : page * size]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        url = urlsplit(self.path)
        is_git = self.server.private and ".git/" in url.path
        status, headers, body = self._git(url, *self.server.private) if is_git else self.server.answer(url)
        data = body.encode() if isinstance(body, str) else body
        etag = f'"{hashlib.sha1(data).hexdigest()}"'
        if status == 200 and self.headers["if-none-match"] == etag:
            status, data = 304, b""
        self.server.statuses.append(status)
        self.send_response(status)
        for name, value in {"ETag": etag, "Content-Length": len(data), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def do_POST(self):
        self.do_GET()

    def _git(self, url, folder, token):
        """Git's own server, for whoever gives the token as a password."""
        given = self.rfile.read(int(self.headers["content-length"] or 0))
        login = base64.b64decode((self.headers["authorization"] or "").removeprefix("Basic "))
        if login.partition(b":")[2].decode() != token:
            return 401, {"WWW-Authenticate": "Basic"}, ""
        variables = {"GIT_PROJECT_ROOT": str(folder), "GIT_HTTP_EXPORT_ALL": "1", "REQUEST_METHOD": self.command}
        variables |= {"PATH_INFO": url.path, "QUERY_STRING": url.query}
        for name in ("content-type", "git-protocol"):
            variables[name.upper().replace("-", "_")] = self.headers[name] or ""
        answer = subprocess.check_output(["git", "http-backend"], input=given, env=os.environ | variables)
        head, _, body = answer.partition(b"\r\n\r\n")
        return 200, dict(line.split(": ", 1) for line in head.decode().splitlines()), body

    def log_message(self, *arguments):
        pass
