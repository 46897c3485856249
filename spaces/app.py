"""The reader as a Hugging Face Space."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

HERE = Path(__file__).resolve().parent

if __name__ == "__main__":
    with TemporaryDirectory() as unpacked:
        # A Space installs requirements.txt before it has its other files, so the wheel cannot be listed there.
        for wheel in HERE.glob("guji_hf-*.whl"):
            with ZipFile(wheel) as archive:
                archive.extractall(unpacked)
        sys.path.insert(0, unpacked)
        from guji_hf.app.reader import launch

        launch(str(HERE / "model") if (HERE / "model").is_dir() else None)
