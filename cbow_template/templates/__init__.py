"""The template inventory, and answers from it."""
