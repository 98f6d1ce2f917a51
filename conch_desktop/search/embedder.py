"""A sentence model in ONNX form, run on one thread. Loading takes half a second, so do it on a worker."""

import hashlib
import json
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from conch_desktop.guard.meaning import Meaning
from conch_desktop.resources.wording import tr
from conch_desktop.search.models import FILES, USUAL_ONNX, ModelError, model_files
from conch_desktop.search.vectors import Vector
from conch_desktop.text.patterns import Pattern
from conch_desktop.text.words import EMPTY_WORDS

_MEMORY_TOKENS, _QUERY_TOKENS = 256, 96
# What a model makes of these tells its cosine for "nothing in common": 0.0 for MiniLM, 0.7 for E5.
_UNRELATED = (
    "The kettle is in the left cupboard",
    "Quarterly taxes are due in April",
    "She plays the oboe",
    "The server restarts every night",
    "Otters sleep holding hands",
    "He was born in Nairobi",
)
_TRANSLATED = ("Чайник стоит в левом шкафу", "季度税款四月到期")  # the first two
_OTHER_SCRIPT = Pattern(r"[\p{L}--\p{Latin}]")


class Embedder:
    def __init__(self, folder: Path) -> None:
        """Raises ModelError."""
        model, tokenizer = model_files(folder)
        try:
            self._load(model, tokenizer)
            self._read_settings(folder)
            probes = [self.embed_memory(text) for text in _UNRELATED]
            translated = [self.embed_query(text) for text in _TRANSLATED]
        except Exception as error:  # onnxruntime's and tokenizers' errors share no narrower class
            cause = str(error).strip().partition("\n")[0][:200].rstrip(".")
            raise ModelError(tr("The model in {folder} can't be used: {cause}.", folder=folder, cause=cause)) from error
        self.dimensions = len(probes[0])
        self.unrelated = min(0.95, max(0.0, float(np.mean([a @ b for a, b in combinations(probes, 2)]))))
        pairs = zip(translated, probes, strict=False)
        self._is_multilingual = min(float(a @ b) for a, b in pairs) > (1 + 2 * self.unrelated) / 3

    def understands(self, text: str) -> bool:
        """To a model that knows only English, all texts in another script are alike."""
        return self._is_multilingual or len(_OTHER_SCRIPT.findall(text)) <= sum(map(str.isalpha, text)) / 4

    def embed_memory(self, text: str) -> Vector:
        return self._embed(self._memory_prefix + text, _MEMORY_TOKENS)

    def embed_query(self, text: str) -> Vector:
        return self._embed(self._query_prefix + text[: 10 * _QUERY_TOKENS], _QUERY_TOKENS)

    def understand(self, text: str) -> Meaning:
        """For the check's scorer. A word's row is the mean of its tokens'."""
        encoding = self._tokenizer.encode(text[: 10 * _QUERY_TOKENS])
        states = self._run(encoding.ids, _QUERY_TOKENS)
        tokens_of: dict[int, list[int]] = {}
        for number, word in enumerate(encoding.word_ids[: len(states) - 1]):
            if word is not None:
                tokens_of.setdefault(word, []).append(number)
        rows = []
        for numbers in tokens_of.values():
            spelling = "".join(encoding.tokens[number].removeprefix("##") for number in numbers)
            if spelling.isalnum() and (spelling not in EMPTY_WORDS or not spelling.isascii()):
                rows.append(_unit(states[numbers].mean(axis=0)))
        whole = _unit(states.mean(axis=0))
        return Meaning(whole, np.array(rows or [whole], np.float16))

    def _load(self, model: Path, tokenizer: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])
        self._inputs = [given.name for given in self._session.get_inputs()]
        self._output = self._session.get_outputs()[0].name
        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        with model.open("rb") as file:
            self._digest = hashlib.file_digest(file, "sha256")
        self.is_usual = self._digest.hexdigest() == FILES[USUAL_ONNX][1]
        self._digest.update(tokenizer.read_bytes())

    def _read_settings(self, folder: Path) -> None:
        prompts = _json(folder / "config_sentence_transformers.json").get("prompts") or {}
        if not any(prompts.values()) and "e5" in folder.name.lower().split("-"):
            prompts = {"query": "query: ", "passage": "passage: "}
        self._query_prefix = str(prompts.get("query") or "")
        self._memory_prefix = str(prompts.get("passage") or prompts.get("document") or "")
        self._takes_first_token = bool(_json(folder / "1_Pooling" / "config.json").get("pooling_mode_cls_token"))
        self._digest.update(repr((self._memory_prefix, self._takes_first_token)).encode())
        self.fingerprint = self._digest.digest()[:8]

    def _embed(self, text: str, most_tokens: int) -> Vector:
        output = self._run(self._tokenizer.encode(text).ids, most_tokens)
        if output.ndim == 2:
            output = output[0] if self._takes_first_token else output.mean(axis=0)
        return _unit(output)

    def _run(self, ids: list[int], most_tokens: int) -> Vector:
        # One text a run: in a quantised model, a batch changes each member's vector.
        tokens = np.array([ids if len(ids) <= most_tokens else [*ids[: most_tokens - 1], ids[-1]]], np.int64)
        feed = {"input_ids": tokens, "attention_mask": np.ones_like(tokens), "token_type_ids": np.zeros_like(tokens)}
        output: Vector = self._session.run([self._output], {name: feed[name] for name in self._inputs})[0][0]
        return output


def _unit(vector: Vector) -> Vector:
    return (vector / max(float(np.linalg.norm(vector)), 1e-9)).astype(np.float32)


def _json(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes())) if path.is_file() else {}
