"""mem0 as the recall benchmark's peer. Runs in its own environment, and prints one JSON object.

It uses embedded Qdrant, `infer=False`, and all-MiniLM-L6-v2, which does the same work for each token as Conch's model.
Nothing is downloaded.
"""

import json
import os
import resource
import sys
import tempfile
import time
from statistics import median

os.environ |= {"MEM0_TELEMETRY": "False", "MEM0_DIR": tempfile.mkdtemp(), "OPENBLAS_NUM_THREADS": "1"}
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy
import onnxruntime
from fastembed import SparseTextEmbedding
from mem0 import Memory
from tokenizers import Tokenizer


class MiniLM:
    def __init__(self, folder):
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._model = onnxruntime.InferenceSession(f"{folder}/onnx/model_quantized.onnx", options)
        self._tokenizer = Tokenizer.from_file(f"{folder}/tokenizer.json")
        self._tokenizer.no_padding()

    def embed(self, text, _action=None):
        tokens = numpy.array([self._tokenizer.encode(text).ids])
        given = {"input_ids": tokens, "attention_mask": tokens * 0 + 1, "token_type_ids": tokens * 0}
        pooled = self._model.run(None, given)[0][0].mean(axis=0)
        return (pooled / numpy.linalg.norm(pooled)).tolist()

    def embed_batch(self, texts, _action=None):
        return list(map(self.embed, texts))


class Peer:
    def __init__(self, model, stop_words=None):
        """Without `stop_words` it searches by vectors alone, which is its faster mode."""
        folder = tempfile.mkdtemp()
        never_called = {"provider": "openai", "config": {"api_key": "none", "openai_base_url": "http://127.0.0.1:9"}}
        qdrant = {"provider": "qdrant", "config": {"path": f"{folder}/qdrant", "embedding_model_dims": 384}}
        self._memory = Memory.from_config(
            {"llm": never_called, "embedder": never_called, "vector_store": qdrant, "history_db_path": f"{folder}/h.db"}
        )
        self._memory.embedding_model = model
        offline = {"cache_dir": folder, "specific_model_path": folder, "stopwords": set(stop_words or ())}
        self._memory.vector_store._bm25_encoder = bool(stop_words) and SparseTextEmbedding("Qdrant/bm25", **offline)

    def add(self, text):
        self._memory.add(text, user_id="sam", infer=False)

    def search(self, query):
        return [
            found["memory"] for found in self._memory.search(query, top_k=10, filters={"user_id": "sam"})["results"]
        ]


def median_milliseconds(action, inputs):
    taken = []
    for given in inputs:
        start = time.perf_counter()
        action(given)
        taken.append((time.perf_counter() - start) * 1000)
    return median(taken)


def main():
    job = json.load(sys.stdin)
    model = MiniLM(job["model"])
    if "cases" in job:
        answers = []
        for case in job["cases"]:
            peer = Peer(model, job["stop_words"])
            for text in case["memories"]:
                peer.add(text)
            answers.append([peer.search(query["query"]) for query in case["queries"]])
        result = {"answers": answers}
    else:
        peer = Peer(model)
        result = {"remember": median_milliseconds(peer.add, job["texts"])}
        result["recall"] = median_milliseconds(peer.search, job["queries"])
        result["megabytes"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
    print(json.dumps(result), flush=True)
    os._exit(0)  # Qdrant's client complains while the interpreter shuts down


if __name__ == "__main__":
    main()
