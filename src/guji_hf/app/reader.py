"""The Gradio app: the page, its routes, and the `/translate` endpoint."""

import os
from pathlib import Path
from typing import Any

os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"  # read when Gradio is imported

import gradio
from jinja2 import ChoiceLoader, PackageLoader
from starlette.middleware import Middleware
from starlette.routing import Mount

from ..core.errors import GujiError
from ..documents.formats import EXTENSIONS, READABLE, text_book
from ..documents.templating import TEMPLATES
from ..jobs.book import Job
from . import limits
from .examples import EXAMPLES
from .lanes import Lanes
from .messages import worded
from .questions import PageOptions
from .routes import reader_routes

_PAGE = Path(__file__).with_name("page")
_SCRIPTS = ("basics", "storage", "rows", "words", "aids", "edits", "reader")  # they share one scope
_TITLE = "古籍今读 · guji-hf"


def launch(model: str | None = None, **options: Any) -> gradio.Blocks:
    """`options` go to `Blocks.launch`."""
    lanes = Lanes(model)

    def translate(text: str) -> str:
        """Translate Classical Chinese into modern Chinese."""
        try:
            if not isinstance(text, str):
                raise GujiError("Give one text.")
            limits.check_length(len(text))
            passages = Job(lanes.choose(len(text), PageOptions())[0]).passages(text_book(text))
            return "".join(passage.text for passage in passages)
        except GujiError as error:
            raise gradio.Error("".join(worded(str(error))), print_exception=False) from None

    loaders: list[Any] = [PackageLoader(__package__, _PAGE.name), TEMPLATES.loader]
    templates = TEMPLATES.overlay(loader=ChoiceLoader(loaders))
    markup = templates.get_template("reader.html").render(
        examples=EXAMPLES, limits=limits, extensions=EXTENSIONS, readable=READABLE, worded=worded, stamp=lanes.stamp
    )
    script = "\n".join((_PAGE / f"{name}.js").read_text(encoding="utf-8") for name in _SCRIPTS)
    with gradio.Blocks(title=_TITLE, analytics_enabled=False, fill_width=True) as blocks:
        gradio.HTML(markup, js_on_load=script, apply_default_css=False)
        gradio.api(translate, api_name="translate", concurrency_limit=16)

    lanes.warm_up(EXAMPLES[-1].text)
    blocks.launch(
        css="".join(templates.get_template(name).render() for name in ("book.css", "reader.css", "study.css")),
        theme=gradio.themes.Base(font=["system-ui"], font_mono=["monospace"]),
        app_kwargs={"routes": [Mount("/reader", reader_routes(lanes))], "middleware": [Middleware(limits.Guard)]},
        footer_links=[],
        **{"run_history": False, "ssr_mode": False, "enable_monitoring": False, "share": False} | options,
    )
    return blocks
