"""The cache does not hash large weights at each launch."""

import pytest

from guji_hf.core.overwriting import digest_of
from guji_hf.engines import cache


@pytest.fixture
def weights(tmp_path, monkeypatch):
    monkeypatch.setenv("GUJI_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "_HASHED_AT_ONCE", 0)
    (file := tmp_path / "weights").write_bytes(b"first")
    return file


def test_weights_are_hashed_again_only_when_they_change(weights, monkeypatch):
    hashed = []
    monkeypatch.setattr(cache, "digest_of", lambda file: hashed.append(file) or digest_of(file))
    assert cache._digest(weights) == cache._digest(weights) == digest_of(weights)
    assert len(hashed) == 1
    (other := weights.with_name("other")).write_bytes(b"later")
    other.replace(weights)
    assert cache._digest(weights) == digest_of(weights)


def test_a_damaged_or_unwritable_note_is_harmless(weights, monkeypatch):
    expected = cache._digest(weights)
    (note,) = (weights.parent / "cache").iterdir()
    note.write_bytes(b"cut")
    assert cache._digest(weights) == expected
    monkeypatch.setenv("GUJI_CACHE", str(weights / "under a file"))
    assert cache._digest(weights) == expected
