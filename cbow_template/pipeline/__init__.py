"""A whole run, from text to indexes."""
