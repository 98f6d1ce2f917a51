"""Runs the usual models: a multilingual encoder, as published for search and as tuned for the check; and a reranker."""

WEIGHTS_FILE, TOKENIZER_FILE, VOCABULARY_FILE = "model.safetensors", "sentencepiece.bpe.model", "vocab.txt"

PUBLIC_MODULES = ("loader", "model", "on_demand", "reranker", "runtime")
