"""From the user's files to a mapped token store, and searches over it."""
