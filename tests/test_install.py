"""The package as a user installs it: outside the checkout, and without torch."""

import os
import venv

import pytest
from commands import ROOT, assert_refused, python


@pytest.fixture(scope="module")
def interpreter(tmp_path_factory):
    folder = tmp_path_factory.mktemp("base-install")
    venv.create(folder)
    return folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_a_base_install_translates(interpreter, translator, tmp_path, source):
    if source == "wheel":
        assert python("-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT).returncode == 0
        (package,) = tmp_path.iterdir()
        assert package.stat().st_size < 60e6
    elif (ROOT / ".git").exists():
        package = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("not a clone")
    done = python("-m", "uv", "pip", "install", "--python", interpreter, "--reinstall-package", "guji-hf", package)
    assert done.returncode == 0, done.stderr

    user = {"cwd": tmp_path, "PYTHONPATH": "", "GUJI_CACHE": str(tmp_path / "cache")}
    assert python("-c", "import torch", executable=interpreter, **user).returncode != 0
    user["executable"] = interpreter.with_name("guji")
    text = "学而时习之不亦说乎"
    assert python("translate", text, **user).stdout == translator.translate(text).text + "\n"
    assert_refused(python("train", "translator", **user), "[train]")
    assert_refused(python("translate", text, "--engine", "torch", **user), "[hf]")


def test_ruff_holds_what_the_hub_and_gpu_hosts_run_to_python_3_12():
    newer = b"try:\n    print()\nexcept OSError, ValueError:\n    raise\n"
    package, allowed = ROOT / "src/guji_hf", set()
    for file in [*package.glob("*.py"), *package.glob("*/__init__.py")]:
        done = python("-m", "ruff", "check", "--select=F", "--stdin-filename", file, stdin=newer, cwd=ROOT)
        if done.returncode == 0:
            allowed.add(file.relative_to(package).parts[0])
    assert allowed == {"app", "hub"}
