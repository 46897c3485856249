"""As much of the Hub as uploading and downloading need, on a loopback port."""

import json
import re
from base64 import b64decode
from hashlib import sha1
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import unquote, urlsplit

from huggingface_hub.repocard import RepoCard

COMMIT = "1" * 40


def card_errors(content):
    """The Hub's rules for a card's metadata, as far as our cards could break them."""
    data = RepoCard(content).data.to_dict()
    if data.get("license") == "other" and not re.fullmatch("[a-z0-9.-]+", data.get("license_name", "")):
        yield "license_name is required, in lower case"
    if len(data.get("short_description", "")) > 60:
        yield "short_description is too long"


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.private, self.downloaded, self.refusing = {}, {}, [], False  # by (kind, name)
        self.paid = set()  # the kinds that need a paid plan
        Thread(target=self.serve_forever, daemon=True).start()

    def environment(self, home, token="not-a-secret"):
        quiet = dict.fromkeys(("HF_HUB_DISABLE_XET", "HF_HUB_DISABLE_TELEMETRY"), "1")
        folders = {"HF_HOME": str(home), "HF_HUB_CACHE": str(home / "hub")}
        connection = {"HF_ENDPOINT": self.url, "HF_HUB_OFFLINE": "0", "HF_HUB_ETAG_TIMEOUT": "60"}
        return {"HF_TOKEN": token, **connection, **folders, **quiet}


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def reply(self, content, status=200, **headers):
        body = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def route(self):
        path = unquote(urlsplit(self.path).path)
        found = re.fullmatch(r"/(?:api/(model|dataset|space)s/)?([^/]+/[^/]+)/?([^/]*)/?[^/]*/?(.*)", path)
        return ((found[1] or "model", found[2]), found[3], found[4]) if found else (None, "", "")

    def do_POST(self):
        hub, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        key, action, _ = self.route()
        if self.path == "/api/validate-yaml":
            errors = [{"message": error} for error in card_errors(json.loads(body)["content"])]
            return self.reply({"errors": errors, "warnings": []}, 400 if errors else 200)
        if self.path == "/api/repos/create":
            asked = json.loads(body)
            key = asked.get("type", "model"), f"{asked['organization']}/{asked['name']}"
            if key[0] in hub.paid:
                return self.reply({"error": "Payment required"}, 402)
            if key in hub.files:
                return self.reply({"error": "You already created this repo"}, 409)
            hub.files[key], hub.private[key] = {}, asked.get("private") or asked.get("visibility") == "private"
            return self.reply({"url": f"{hub.url}/{key[1]}"})
        if action == "preupload":
            files = json.loads(body)["files"]
            return self.reply({"files": [{**one, "uploadMode": "regular", "shouldIgnore": False} for one in files]})
        if hub.refusing:
            return self.reply({"error": "This token may not write"}, 403)
        for line in map(json.loads, body.splitlines()):
            if line["key"] == "file":
                hub.files[key][line["value"]["path"]] = b64decode(line["value"]["content"])
        return self.reply({"commitUrl": f"{hub.url}/{key[1]}/commit/{COMMIT}", "commitOid": COMMIT})

    def do_GET(self):
        key, action, name = self.route()
        files = self.server.files.get(key)
        if files is None:
            return self.reply({"error": "No such repository"}, 404, X_Error_Code="RepoNotFound")
        if action in ("", "revision"):
            siblings = [{"rfilename": one} for one in files]
            return self.reply({"id": key[1], "sha": COMMIT, "siblings": siblings, "private": self.server.private[key]})
        if action == "tree" and not name:
            sizes = ((path, len(content), sha1(content).hexdigest()) for path, content in files.items())
            return self.reply([{"type": "file", "path": path, "size": size, "oid": oid} for path, size, oid in sizes])
        if action == "resolve" and name in files:
            self.server.downloaded += [name] * (self.command == "GET")
            return self.reply(files[name], ETag=f'"{sha1(files[name]).hexdigest()}"', X_Repo_Commit=COMMIT)
        return self.reply({"error": "No such file"}, 404, X_Error_Code="EntryNotFound", X_Repo_Commit=COMMIT)

    do_HEAD = do_GET
