"""No command overwrites what it reads, or what is not its own unchanged output."""

import logging
import os
import random
import shutil
import stat
import sys
from pathlib import Path

import pytest

from guji_hf import GujiError
from guji_hf.cli import main
from guji_hf.core.overwriting import protecting
from guji_hf.core.storage import RECORD, add_json, atomic_file, atomic_folder, check_replaceable
from guji_hf.engines.folder import BUNDLED

TEXT = "王怒，杀之。\n"
posix = pytest.mark.skipif(os.name != "posix", reason="needs links and file modes")


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("handlers", "propagate"):  # the command sets them
        monkeypatch.setattr(log := logging.getLogger("guji_hf"), name, getattr(log, name))


def put(name, text=TEXT):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text.encode())
    return Path(name)


def everything(folder="."):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()
    }


def run(command):
    """In this process, so that the libraries load once. Return the error, if there is one."""
    with pytest.raises(SystemExit) as ended:
        main(command.split())
    return ended.value.code


def refuses(command, *words):
    before, error = everything(), run(command)
    assert all(word in error for word in words), error
    assert everything() == before


def store(folder, files, kind="translator"):
    with atomic_folder(Path(folder), kind) as draft:
        for name, text in files.items():
            put(draft / name, text)


def mode(name):
    return stat.S_IMODE(Path(name).stat().st_mode)


@pytest.mark.parametrize("command", ["translate", "punctuate", "classify"])
def test_a_file_is_replaced_only_while_it_is_the_commands_own(command):
    put("in.txt"), put("out.txt", "")
    assert not run(f"{command} -i in.txt -o out.txt")
    written = everything()
    assert not run(f"{command} 善哉。 -o out.txt")
    put("out.txt", "改过了")
    refuses(f"{command} -i in.txt -o out.txt", "out.txt", "--force")
    assert not run(f"{command} -i in.txt -o out.txt --force")
    assert everything() == written
    refuses(f"{command} -i out.txt -o out.txt --force", "the input out.txt")
    refuses(f"{'classify' if command == 'translate' else 'translate'} 善哉。 -o out.txt", "out.txt", "--force")


@posix
def test_no_input_is_overwritten_under_any_name():
    put("in.txt"), put("terms.csv", "单于,君主\n")
    Path("soft.txt").symlink_to("in.txt"), Path("hard.txt").hardlink_to("in.txt")
    shutil.copytree(BUNDLED / "translator", "run/translator")
    shutil.copytree(BUNDLED / "router", "run/router")
    Path("config.txt").hardlink_to("run/translator/config.json"), Path("router.txt").symlink_to("run/router/guji.json")
    for output in ("soft.txt", "hard.txt", "terms.csv", "config.txt", "router.txt"):
        kind = "pairs" if output.endswith(".csv") else "text"
        options = f"--glossary terms.csv --model run/translator --format {kind} --force"
        refuses(f"translate -i in.txt -o {output} {options}", "overwrite the input")
    for _ in range(2):
        assert not run("translate -i in.txt --model run/translator -o run/translator/sample.txt")


@posix
def test_the_file_behind_standard_input_is_an_input(monkeypatch):
    saved = os.dup(0)
    with put("s.txt").open(encoding="utf-8") as file:
        os.dup2(file.fileno(), 0)
        monkeypatch.setattr(sys, "stdin", file)
        try:
            refuses("translate -o s.txt --force", "the input s.txt")
        finally:
            os.dup2(saved, 0)
            os.close(saved)


def test_a_source_in_the_output_folder_is_a_source():
    put("lib/1.txt"), put("lib/han/1.txt", "帝崩。\n")
    refuses("translate -i lib -o lib/han --force", "the input", "1.txt")
    Path("lib/han/1.txt").rename("lib/han/2.txt")
    for _ in range(2):
        assert not run("translate -i lib -o lib/han")
        assert sorted(everything("lib/han")) == ["1.txt", "2.txt", "han/2.txt"]
    put("lib/han/1.txt", "改过了")
    refuses("translate -i lib -o lib/han", "1.txt", "--force")
    assert not run("translate -i lib -o lib/han --force")


def test_a_correction_outlives_a_rerun_and_a_job_goes_on_without_its_receipts(monkeypatch, tmp_path_factory):
    put("lib/a.docx", "broken"), put("lib/b.txt")
    assert "could not be read" in run("translate -i lib -o out")
    written = Path("out/b.txt").read_text(encoding="utf-8")
    Path("lib/a.docx").unlink(), put("lib/a.txt"), put("out/b.txt", "改过了")
    refuses("translate -i lib -o out", "b.txt", "--force")
    put("out/b.txt", written)
    elsewhere = shutil.copytree(os.environ["GUJI_CACHE"], tmp_path_factory.mktemp("other") / "cache")
    shutil.rmtree(elsewhere / "receipts-1")
    monkeypatch.setenv("GUJI_CACHE", str(elsewhere))
    for _ in range(2):
        assert not run("translate -i lib -o out")
        assert sorted(everything("out")) == ["a.txt", "b.txt"]


@posix
def test_modes_and_links_are_kept():
    put("private.txt", "").chmod(0o600)
    Path("link.txt").symlink_to("private.txt")
    assert not run("translate 善哉。 -o link.txt")
    assert (mode("private.txt"), Path("link.txt").is_symlink()) == (0o600, True)
    with atomic_file(Path("private.txt")) as draft:
        assert mode(draft) == 0o600
    store("model", {"a": "1", "sub/b": "2"})
    Path("model").chmod(0o700), Path("model/sub/b").chmod(0o440)
    store("model", {"a": "3", "sub/b": "4"})
    assert (mode("model"), mode("model/sub/b"), mode("model/a")) == (0o700, 0o440, mode(put("new")))


@pytest.mark.parametrize("seed", range(30))
def test_a_folder_loses_only_what_was_written_there(seed):
    rng, names = random.Random(seed), ["a", "b", "sub/a", "sub/deep/c"]
    old, new = (dict.fromkeys(rng.sample(names, 2), text) for text in ("old", "new"))
    store("out", old)
    theirs = rng.sample([*names, "NOTES.md", ".git/HEAD", "sub/mine"], rng.randrange(3))
    for name in theirs:
        put(f"out/{name}", "theirs")
    if theirs:
        before = everything()
        with pytest.raises(GujiError, match="--force") as refusal:
            store("out", new)
        assert any(str(Path("out", name)) in str(refusal.value) for name in theirs)
        assert everything() == before
    with protecting(force=bool(theirs)):
        store("out", new)
    found = {name: text.decode() for name, text in everything("out").items() if not name.startswith("guji.")}
    assert found == {name: "theirs" for name in theirs if name not in old} | new
    assert [path.name for path in Path().iterdir()] == ["out"]


def test_a_file_that_appears_during_the_work_is_kept():
    with pytest.raises(GujiError, match="NOTES"), atomic_folder(Path("out"), "router"):
        put("out/NOTES.md")
    assert list(everything()) == ["out/NOTES.md"]


@posix
def test_a_link_in_a_folder_is_not_written_through():
    put("mine/a", "theirs"), Path("out").mkdir(), Path("out/sub").symlink_to("../mine")
    with protecting(force=True):
        store("out", {"sub/a": "new"})
    assert (everything("mine"), everything("out/sub")) == ({"a": b"theirs"}, {"a": b"new"})


def test_a_folder_with_no_record_needs_force_once_and_keeps_no_old_scores():
    store("out", {"weights": "old", "results.json": "old"})
    Path("out", RECORD).unlink()
    with pytest.raises(GujiError, match="--force"):
        store("out", {"weights": "new"})
    with protecting(force=True):
        store("out", {"weights": "new"})
    assert sorted(everything("out")) == ["guji.json", RECORD, "weights"]
    check_replaceable(Path("out"), "translator")
    with pytest.raises(GujiError, match="--force"):
        check_replaceable(Path("out"), "router")


def test_recorded_scores_are_the_folders_own_until_they_are_changed():
    store("out", {"weights": "1"})
    for bleu in (1, 2):
        add_json(Path("out/results.json"), {"bleu": bleu})
        check_replaceable(Path("out"), "translator")
    put("out/results.json", "{}")
    with pytest.raises(GujiError, match=r"results\.json"):
        add_json(Path("out/results.json"), {})


def test_an_output_may_lie_in_a_folder_that_is_read_but_not_hold_one():
    for _ in range(2):
        with protecting("."):
            store("out", {"sub/a": "1"})
    for read in ("out", "out/sub", "out/sub/a"):
        with protecting(read, force=True), pytest.raises(GujiError, match="the input"):
            store("out", {})


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("export out", "out"),
        ("finetune pairs.csv -o out", "out"),
        ("data prepare --corpus absent --verse absent -o out", "out"),
        ("reproduce --corpus absent -o out/results.json", "out"),
        ("evaluate --record --model out", "out"),
        *((f"train {part} --run out", f"out/{part}") for part in ("parser", "embeddings", "translator", "punctuator")),
        *((f"train {part} --run out", f"out/{part}") for part in ("names", "classifier", "router")),
    ],
)
def test_every_other_writer_stops_before_any_work(command, output):
    if "--model" in command:
        shutil.copytree(BUNDLED / "translator", output)
    refuses(command, str(put(f"{output}/results.json", "mine")), "--force")


def test_force_does_not_replace_the_model_or_the_pairs_that_are_read():
    shutil.copytree(BUNDLED / "translator", "model"), put("out/pairs.csv")
    refuses("export model --model model --force", "the input")
    refuses("finetune out/pairs.csv -o model --model model --force", "the input")
    refuses("finetune out/pairs.csv -o out --force", "the input", "pairs.csv")
    refuses("data prepare --corpus out --verse out -o out --force", "the input")
