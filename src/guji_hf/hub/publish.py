"""Upload the model, the prepared dataset and the Space."""

import logging
from collections.abc import Iterator, Sequence
from http import HTTPStatus
from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub import HfApi, get_token
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.utils import validate_repo_id

from ..core.errors import GujiError, explained
from ..core.storage import read_manifest
from ..engines.model import open_model
from .cards import dataset_card
from .export import export
from .space import write_space

log = logging.getLogger(__name__)
KINDS = ("model", "dataset", "space")


def publish(
    repo_id: str, kinds: Sequence[str], model: str | None, corpus: Path, *, public: bool, dry_run: bool
) -> Iterator[str]:
    """Yield a report, line by line. Each kind is one commit to a repository of that name, so a rerun is safe."""
    with explained(f"Cannot publish as {repo_id}", "Give a name such as your-account/guji."):
        validate_repo_id(repo_id)
    if not dry_run and not get_token():
        raise GujiError("There is no Hugging Face token. Run `hf auth login`, or set HF_TOKEN to one that may write.")
    if not kinds and not corpus.exists():
        log.warning("guji: the dataset is left out, since there is no prepared corpus in %s.", corpus)
    # In this order: the Space is the likeliest to be refused.
    kinds = [kind for kind in KINDS if (kind in kinds if kinds else kind != "dataset" or corpus.exists())]
    stored = open_model(model)
    with TemporaryDirectory() as scratch:
        folders = {kind: Path(scratch, kind) for kind in kinds}
        for kind, folder in folders.items():  # everything is made before anything is sent
            if kind == "model":
                export(stored, folder, repo_id)
            elif kind == "dataset":
                _write_dataset(folder, corpus, repo_id)
            else:
                write_space(folder, stored if model else None)
        for kind, folder in folders.items():
            if dry_run:
                yield f"Would upload to the {'public' if public else 'private'} {kind} {repo_id}:"
                files = sorted(file for file in folder.rglob("*") if file.is_file())
                yield from (f"{file.stat().st_size:>12,}  {file.relative_to(folder).as_posix()}" for file in files)
            else:
                cure = "Check the connection and that the token may write there, then run the same command again."
                with explained(f"Cannot upload the {kind} {repo_id}", cure):
                    address = _upload(folder, repo_id, kind, public)
                yield f"{kind}\t{address}"


def _write_dataset(folder: Path, corpus: Path, repo_id: str) -> None:
    from ..corpus.prepare import load_corpus

    splits = {name: split for name, split in load_corpus(corpus).items() if len(split)}
    folder.mkdir()
    for name, split in splits.items():
        split.to_parquet(folder / f"{name}.parquet")
    sizes = {name: len(split) for name, split in splits.items()}
    (folder / "README.md").write_bytes(dataset_card(read_manifest(corpus, "corpus", ""), sizes, repo_id).encode())


def _upload(folder: Path, repo_id: str, kind: str, public: bool) -> str:
    api, private = HfApi(), not public
    repo_id = repo_id if "/" in repo_id else f"{api.whoami()['name']}/{repo_id}"
    try:
        api.create_repo(repo_id, repo_type=kind, private=private, space_sdk="gradio" if kind == "space" else None)
    except HfHubHTTPError as error:
        if error.response.status_code == HTTPStatus.PAYMENT_REQUIRED:
            raise GujiError(
                f"The Hub wants a paid plan for the {kind} {repo_id}. What is listed above is published. "
                f"Change the plan and run again with --only {kind}, or do without it."
            ) from error
        if error.response.status_code != HTTPStatus.CONFLICT:
            raise
        private = api.repo_info(repo_id, repo_type=kind).private is not False
    if not private and not public:
        raise GujiError(
            f"The {kind} {repo_id} exists and is public. Add --public to upload there, or choose another name."
        )
    stale = ["guji_hf-*.whl", "model/*"] if kind == "space" else ["results.json"] if kind == "model" else None
    api.upload_folder(
        folder_path=folder, repo_id=repo_id, repo_type=kind, delete_patterns=stale, commit_message="Upload with guji-hf"
    )
    if private and public:
        api.update_repo_settings(repo_id, repo_type=kind, private=False)
    return f"{api.endpoint}/{'' if kind == 'model' else kind + 's/'}{repo_id}"
