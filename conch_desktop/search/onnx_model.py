"""A sentence model of the person's own choosing, in ONNX form, run on one thread."""

import hashlib
import json
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from conch_desktop.encoder.model import unit
from conch_desktop.encoder.on_demand import OnDemand
from conch_desktop.encoder.runtime import open_session
from conch_desktop.search.models import model_files
from conch_desktop.search.vectors import Vector


class _Session:
    def __init__(self, model: Path, tokenizer: Path) -> None:
        from tokenizers import Tokenizer

        self._session = open_session(str(model))
        self._inputs = [given.name for given in self._session.get_inputs()]
        self._output = self._session.get_outputs()[0].name
        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()

    def run(self, text: str, most_tokens: int) -> Vector:
        # One text a run: in a quantised model, a batch changes each member's vector.
        ids = self._tokenizer.encode(text).ids
        tokens = np.array([ids if len(ids) <= most_tokens else [*ids[: most_tokens - 1], ids[-1]]], np.int64)
        feed = {"input_ids": tokens, "attention_mask": np.ones_like(tokens), "token_type_ids": np.zeros_like(tokens)}
        output: Vector = self._session.run([self._output], {name: feed[name] for name in self._inputs})[0][0]
        return output


class OnnxModel:
    """An ONNX model and its tokenizer."""

    def __init__(self, folder: Path) -> None:
        """Raises ModelError for a missing file, and whatever a damaged one makes its library raise."""
        model, tokenizer = model_files(folder)
        self._session = OnDemand(partial(_Session, model, tokenizer))
        self.prepare_to_embed()
        with model.open("rb") as file:
            self._digest = hashlib.file_digest(file, "sha256")
        self._digest.update(tokenizer.read_bytes())
        self._read_settings(folder)

    @property
    def can_embed_at_once(self) -> bool:
        return self._session.is_loaded

    def prepare_to_embed(self) -> None:
        self._session.get()

    def _read_settings(self, folder: Path) -> None:
        prompts = _json(folder / "config_sentence_transformers.json").get("prompts") or {}
        if not any(prompts.values()) and "e5" in folder.name.lower().split("-"):
            prompts = {"query": "query: ", "passage": "passage: "}
        self.query_prefix = str(prompts.get("query") or "")
        self.memory_prefix = str(prompts.get("passage") or prompts.get("document") or "")
        self._takes_first_token = bool(_json(folder / "1_Pooling" / "config.json").get("pooling_mode_cls_token"))
        self._digest.update(repr((self.memory_prefix, self._takes_first_token)).encode())
        self.fingerprint = self._digest.digest()[:8]

    def embed(self, text: str, most_tokens: int) -> Vector:
        output = self._session.get().run(text, most_tokens)
        if output.ndim == 2:
            output = output[0] if self._takes_first_token else output.mean(axis=0)
        return unit(output)


def _json(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes())) if path.is_file() else {}
