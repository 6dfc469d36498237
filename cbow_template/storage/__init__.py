"""Everything that touches a run's files or the machine's cache."""
