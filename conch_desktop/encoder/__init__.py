"""Runs the usual model: a small multilingual encoder, as published for search and as tuned for the check."""

WEIGHTS_FILE, TOKENIZER_FILE = "model.safetensors", "sentencepiece.bpe.model"

PUBLIC_MODULES = ("loader", "model")
