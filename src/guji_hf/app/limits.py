"""What the server refuses, and what it lets the page load."""

from starlette.datastructures import MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..core.errors import GujiError

MOST_CHARACTERS = 100_000
MOST_UPLOAD_BYTES = 10_000_000
MOST_GLOSSARY_CHARACTERS = 50_000
MOST_MEMORY_CHARACTERS = 500_000  # a browser keeps about five times as many for a site
LONGEST_PASSAGE = 2_000  # characters; a longer text is a book
LONGEST_SENTENCE = 400  # to search for other translations of, or to parse
MOST_REQUEST_BYTES = 40_000_000  # a download brings the file as base64, and every sentence of the page
TOO_LONG = f"At most {MOST_CHARACTERS:,} characters at a time. Use `guji translate` for a longer book."
TOO_LARGE = f"A file may have at most {MOST_UPLOAD_BYTES // 10**6} MB. Use `guji translate` for a larger one."
MEMORY_TOO_LARGE = (
    f"The page's memory holds at most {MOST_MEMORY_CHARACTERS:,} characters. "
    "Use `guji translate --memory` for a larger one."
)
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
    """ASGI middleware: it refuses a large request by the length that it states, or else as its bytes come."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = RequestBodyLimitMiddleware(app, MOST_REQUEST_BYTES)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Content-Security-Policy"] = _POLICY
            await send(message)

        is_closed = scope["type"] == "http" and scope["path"].startswith(_FILE_ROUTES)
        answer = JSONResponse({"error": "This app keeps no files."}, 404) if is_closed else self._app
        await answer(scope, receive, send_with_policy)
