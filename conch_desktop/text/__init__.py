"""Forms, words, clauses and values of a text. Pure: no disk, network or clock."""
