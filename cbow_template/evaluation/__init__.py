"""Readers of labelled data, and the measures."""
