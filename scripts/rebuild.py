"""Rebuild everything in src/guji_hf/bundled. If it is stopped, run it again and it carries on."""

from guji_hf.cli import main
from guji_hf.cli.rebuild import app

if __name__ == "__main__":
    main(command=app)
