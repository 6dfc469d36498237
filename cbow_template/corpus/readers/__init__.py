"""The text of the user's files, as a person would see it."""
