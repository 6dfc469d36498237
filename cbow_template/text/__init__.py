"""Characters, tokens and files of text."""
