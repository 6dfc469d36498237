"""The terms of a corpus, and their other names: acronyms, aliases, spellings and synonyms."""
