import runpy

import gradio
import pytest
from commands import ROOT
from gradio_client import Client


def test_the_space_translates_and_limits_its_input(translator):
    space = runpy.run_path(str(ROOT / "spaces/app.py"))
    _, url, _ = space["demo"].launch(server_name="127.0.0.1", prevent_thread_lock=True, quiet=True)
    try:
        text, _ = Client(url, verbose=False, analytics_enabled=False).predict("帝还京师。", api_name="/translate")
    finally:
        space["demo"].close()
    assert text == translator.translate("帝还京师。").text
    with pytest.raises(gradio.Error, match="20000"):
        space["translate"]("之" * 20_001)
