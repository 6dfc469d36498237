"""Substitutes for a word in a sentence."""
