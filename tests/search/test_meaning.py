"""Search by meaning, with the real model and the real worker thread."""

import json
import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from conch_desktop.model.actions import Action
from conch_desktop.search.embedder import Embedder
from conch_desktop.search.finder import Finder
from conch_desktop.search.vectors import VectorIndex, pack
from tests.support.answers import add_own, answer, edit
from tests.support.model import other_model, real_model
from tests.support.process import wait_for

TEXTS = ["Has a dog called Rex", "Plays the cello", "Drives a red Volvo", "The staging server listens on port 8443"]


@pytest.fixture
def find(store):
    finders = []
    for text in TEXTS:
        add_own(store, text)

    def start(store, folder=None):
        finders.append(finder := Finder(store))
        finder.use_model(folder or real_model())
        return finder

    yield start
    for finder in finders:
        finder.close()


def settled(finder):
    wait_for(lambda: not finder.work() and not finder.backlog)
    return finder


def found(finder, query, project=""):
    return [memory.text for memory in finder.search(query, project, 8)]


def test_meaning_finds_what_words_do_not_and_nothing_when_nothing_fits(find, store):
    finder = find(store)
    assert (finder.backlog, found(finder, "pets"), found(finder, "cello")) == (4, [], [TEXTS[1]])
    settled(finder)
    assert (found(finder, "pets"), found(finder, "musical instrument")) == ([TEXTS[0]], [TEXTS[1]])
    assert found(finder, "how do glaciers form") == found(finder, "what is the") == []


def test_the_usual_model_finds_a_memory_in_another_language(find, store):
    add_own(store, "Моя сестра живёт в Лиссабоне")
    finder = settled(find(store))
    assert (found(finder, "Where does my sister live?")[0], found(finder, "我的狗叫什么")[0]) == (
        "Моя сестра живёт в Лиссабоне",
        TEXTS[0],
    )


def test_an_english_model_is_not_asked_about_other_scripts(find, store):
    add_own(store, "我养了一只猫")
    finder = settled(find(store, other_model()))
    assert (found(finder, "明天天气怎么样"), found(finder, "猫")) == ([], ["我养了一只猫"])


def test_only_what_is_usable_and_in_scope_is_near(find, store):
    finder = find(store)
    store.saving.add("Keeps two cats", project="/other")
    store.saving.add("Pet bills are sent to vet@pets.example")
    dog = settled(finder).search("dog", "", 1)[0]
    assert found(finder, "pets") == [TEXTS[0]]
    edit(store, dog, "Files the tax return in January")
    assert found(finder, "pets") == found(settled(finder), "pets") == []
    answer(store, Action.FORGET, dog)
    assert found(finder, "paperwork for the revenue office") == []


def test_vectors_are_sealed_kept_and_rebuilt_only_where_missing(find, store, open_store, home, monkeypatch):
    settled(find(store)).close()
    with closing(sqlite3.connect(home / "store.db")) as db, db:
        rows = [sealed for (sealed,) in db.execute("SELECT sealed FROM vectors")]
        db.execute("DELETE FROM vectors WHERE rowid = 1")
        db.execute("UPDATE vectors SET sealed = x'00' WHERE rowid = 2")
    plain = pack(Embedder(real_model()).embed_memory(TEXTS[0]))
    assert (len(rows), any(plain[8:24] in row for row in rows)) == (4, False)

    embedded, embed = [], Embedder.embed_memory
    monkeypatch.setattr(Embedder, "embed_memory", lambda self, text: embedded.append(text) or embed(self, text))
    store = open_store()
    finder = settled(find(store))
    assert len(set(embedded) & set(TEXTS)) == 2
    assert (found(finder, "pets"), bool(store.vault.damage)) == ([TEXTS[0]], False)
    memory = finder.search("cello", "", 1)[0]
    answer(store, Action.FORGET, memory)
    finder.work()
    assert store.vectors.load_many([memory.id]) == {}


def test_another_models_vectors_are_made_afresh(find, store, tmp_path):
    settled(find(store)).close()
    other = tmp_path / "other"
    other.mkdir()
    shutil.copy(other_model() / "onnx/model_quantized.onnx", other / "mine.onnx")
    shutil.copy(other_model() / "tokenizer.json", other)
    prompts = {"prompts": {"query": "query: ", "passage": "passage: "}}
    (other / "config_sentence_transformers.json").write_text(json.dumps(prompts))
    ids = [memory.id for memory in store.catalog.newest_usable(None)]
    before = store.vectors.load_many(ids)
    assert found(settled(find(store, other)), "musical instrument")[0] == TEXTS[1]
    assert all(row != before[name] for name, row in store.vectors.load_many(ids).items())


def test_a_broken_model_leaves_words_working_and_says_why(find, store, tmp_path):
    (tmp_path / "model.onnx").write_bytes(b"junk")
    (tmp_path / "tokenizer.json").write_text("{}")
    finder = settled(find(store, tmp_path))
    assert (finder.has_model, "can't be used" in finder.problem, found(finder, "cello")) == (False, True, [TEXTS[1]])


def test_the_scan_agrees_with_floats_across_blocks():
    vectors = np.random.default_rng(1).normal(size=(1300, 64)).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    index = VectorIndex(64)
    for slot, vector in enumerate(vectors):
        index.put(slot, pack(vector))
    assert np.allclose(index.along([vectors[7]], np.ones(1300, bool))[0], vectors @ vectors[7], atol=0.01)
