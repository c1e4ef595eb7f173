"""Compare a review with one plain call on real documents, judged blind by a model."""
