"""Three questions put to a run's record: what was lost, what was made up, and what did nothing."""
