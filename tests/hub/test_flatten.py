import ast
import json

from commands import ROOT, python

from guji_hf.engines.model import open_model
from guji_hf.hub.export import export
from guji_hf.hub.flatten import core_modules, write_flat_core

WITHOUT_THE_PACKAGE = """
import json, sys
sys.modules["guji_hf"] = None
from transformers import AutoModel
print(json.dumps(AutoModel.from_pretrained(sys.argv[1], trust_remote_code=True).translate(sys.argv[2:])))
"""


def test_file_names_in_core_are_unique():
    names = [module.name for module in core_modules()]
    assert len(set(names)) == len(names)


def test_the_files_that_flattening_leaves_out_hold_no_code():
    for file in set((ROOT / "src/guji_hf/core").rglob("*.py")) - set(core_modules()):
        assert [type(node) for node in ast.parse(file.read_bytes()).body] == [ast.Expr], file


def test_every_import_of_the_flat_copy_stays_in_its_folder(tmp_path):
    write_flat_core(tmp_path)
    for file in tmp_path.iterdir():
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.level:
                assert node.level == 1 and (tmp_path / f"{node.module}.py").is_file(), (file.name, node.module)


def test_an_export_translates_without_the_package(translator, tmp_path):
    export(open_model(None), tmp_path / "repo")
    texts = ["帝还京师。", "学而时习之，不亦说乎？"]  # for the network, and for the anthology
    done = python("-c", WITHOUT_THE_PACKAGE, tmp_path / "repo", *texts, HF_MODULES_CACHE=str(tmp_path / "code"))
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == [translator.translate(text).text for text in texts]
    assert "habits" in json.loads((tmp_path / "repo/config.json").read_bytes())
