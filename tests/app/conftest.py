import sys

import pytest
from commands import free_port
from serving import serving


@pytest.fixture(scope="session")
def url(tmp_path_factory):
    port, files = free_port(), tmp_path_factory.mktemp("gradio")
    with serving(
        [sys.executable, "-m", "guji_hf", "app", "--port", str(port)], port, GRADIO_TEMP_DIR=str(files)
    ) as url:
        yield url
    assert not [path for path in files.rglob("*") if path.is_file()]
