import os
import socket

import pytest

from runner.core.deadline import Deadline
from runner.core.errors import RunError
from runner.inference.cache import cached_path
from runner.inference.catalog import MODELS
from runner.inference.embedder import embed
from runner.inference.encoder import load

MODEL = MODELS["embedder"]


def quiet(label, done, total):
    pass


@pytest.mark.real_model
def test_texts_of_any_kind_get_unit_vectors_in_their_order():
    texts = ["a kitten", "tax law", "a cat", "", "\ud800", "! " * 9000, "a kitten"]
    vectors = embed(load(MODEL, quiet, Deadline()), texts, Deadline())
    cosines = vectors @ vectors.T
    assert cosines.diagonal() == pytest.approx(1, abs=1e-4)
    assert cosines[0, 6] > cosines[0, 2] > 0.6 > cosines[0, 1]


def test_damaged_files_are_named_with_the_fix(tmp_path):
    os.environ["XDG_CACHE_HOME"] = str(tmp_path)
    cached_path(MODEL).mkdir(parents=True)
    with pytest.raises(RunError) as caught:
        load(MODEL, quiet, Deadline())
    assert (caught.value.kind, str(cached_path(MODEL)) in caught.value.hint) == ("model", True)


def test_a_download_that_outlasts_its_time_is_a_model_error(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        os.environ.update(XDG_CACHE_HOME=str(tmp_path), HF_ENDPOINT=f"http://127.0.0.1:{silent.getsockname()[1]}")
        with pytest.raises(RunError, match="was not downloaded in time") as caught:
            load(MODEL, quiet, Deadline().within(0.2, "It"))
    assert caught.value.kind == "model"
