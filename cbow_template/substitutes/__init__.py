"""Substitutes for a word in its sentence: mined, described by features, and validated."""
