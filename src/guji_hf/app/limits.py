"""What the server refuses, and what it lets the page load."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..core.errors import GujiError

MOST_CHARACTERS = 100_000
MOST_UPLOAD_BYTES = 10_000_000
MOST_GLOSSARY_CHARACTERS = 50_000
LONGEST_SENTENCE = 400
TOO_LONG = (
    f"一次最多 {MOST_CHARACTERS:,} 字，更长的书请用 guji translate 命令。"
    f"At most {MOST_CHARACTERS:,} characters at a time; use `guji translate` for a longer book."
)
TOO_LARGE = (
    f"文件最大 {MOST_UPLOAD_BYTES // 10**6} MB，更大的请用 guji translate 命令。"
    f"At most {MOST_UPLOAD_BYTES // 10**6} MB; use `guji translate` for a larger file."
)
_MOST_REQUEST_BYTES = MOST_UPLOAD_BYTES * 4 // 3 + 6 * MOST_GLOSSARY_CHARACTERS + 10_000  # a file comes as base64
# Gradio's own page needs the inline scripts and eval. What matters here is that no other host is allowed.
_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:"
# Gradio's routes that store or serve files. The reader needs none: a file lives only as long as its request.
_FILE_ROUTES = (
    "/gradio_api/upload",
    "/gradio_api/file",
    "/gradio_api/proxy",
    "/gradio_api/process_recording",
    "/gradio_api/deep_link",
)


def check_length(characters: int) -> None:
    if characters > MOST_CHARACTERS:
        raise GujiError(TOO_LONG)


class Guard:
    """ASGI middleware: it refuses a large request before reading it."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Content-Security-Policy"] = _POLICY
            await send(message)

        answer = self._app
        if scope["type"] == "http":
            headers = Headers(scope=scope)
            if scope["path"].startswith(_FILE_ROUTES):
                answer = JSONResponse({"error": "This app keeps no files."}, 404)
            elif "transfer-encoding" in headers:
                answer = JSONResponse({"error": "A request must state its length."}, 411)
            elif int(headers.get("content-length", 0)) > _MOST_REQUEST_BYTES:
                answer = JSONResponse({"error": TOO_LARGE}, 413)
        await answer(scope, receive, send_with_policy)
