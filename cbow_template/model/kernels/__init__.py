"""The training step in three forms, with one contract."""
