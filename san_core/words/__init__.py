"""Questions and answers as words: tokens, spellings, and the lists of names."""
