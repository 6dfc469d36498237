"""Whole queries and sentences, said in other words."""
