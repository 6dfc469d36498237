"""What a search engine takes from a run: expanded queries and exported files."""
