"""A chart repository and an OCI registry on loopback, and bumps of the files that use them."""

import hashlib
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.support import git, write


class LoopbackRegistry(ThreadingHTTPServer):
    """`pages` has a body, or a status with headers, for each path. Paths under /v2/ need a token."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _RegistryHandler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}"
        self.realm = f"{self.url}/token"
        self.pages = {"/token": {"token": "ticket"}}
        self.asked = []  # each path with its Authorization header
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()

    def push(self, name, tag, config, annotations=None):
        """An index of one platform, after an attestation."""
        blob = self._store(name, "blobs", config) | {"mediaType": "application/vnd.oci.image.config.v1+json"}
        layer = {"digest": f"sha256:{'0' * 64}"}
        manifest = self._store(name, "manifests", {"config": blob, "layers": [layer], "annotations": annotations})
        self.pages[f"/v2/{name}/manifests/{tag}"] = {"manifests": [layer | {"platform": {"os": "unknown"}}, manifest]}
        self.pages.setdefault(f"/v2/{name}/tags/list", {"tags": []})["tags"].append(tag)
        return f"{self.host}/{name}"

    def _store(self, name, kind, content):
        digest = f"sha256:{hashlib.sha256(json.dumps(content).encode()).hexdigest()}"
        self.pages[f"/v2/{name}/{kind}/{digest}"] = content
        return {"digest": digest}


class _RegistryHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        path, authorization = self.path.partition("?")[0], self.headers.get("Authorization")
        self.server.asked.append((path, authorization))
        page = self.server.pages.get(self.path) or self.server.pages.get(path, (404, {}, ""))
        if path.startswith("/v2/") and authorization != "Bearer ticket":
            page = (401, {"WWW-Authenticate": f'Bearer realm="{self.server.realm}",service="registry"'}, "")
        status, headers, body = page if isinstance(page, tuple) else (200, {}, page)
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(data), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass


def bump(files, folder="app"):
    """Commit the files as they were, and leave them as they are now. `<OLD|NEW>` marks what changes."""
    Path(folder).mkdir(exist_ok=True)
    git(folder, "init")
    for side in (r"\1", r"\2"):
        for name, text in files.items():
            write(Path(folder, name), re.sub(r"<([^<|>]*)\|([^<|>]*)>", side, text))
        if side == r"\1":
            git(folder, "add", "--all")
            git(folder, "commit", "--message", "Before")
    return folder


def flux_release(version, chart="ferry", values="{}"):
    return (
        f"---\nkind: HelmRelease\nmetadata: {{name: {chart}}}\nspec:\n  chart:\n    spec:\n      chart: {chart}\n"
        f"      version: {version}\n      sourceRef: {{kind: HelmRepository, name: stable}}\n  values: {values}\n"
    )


def flux_source(url):
    return f"---\nkind: HelmRepository\nmetadata: {{name: stable}}\nspec: {{url: '{url}'}}\n"
