"""Forms, words, clauses and values of a text. Pure: no disk, network or clock."""

PUBLIC_MODULES = ("clauses", "forms", "hidden", "languages", "likeness", "shortening", "urls", "values", "words")
