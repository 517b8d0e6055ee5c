"""Which datasets are alike, why, and which to link to."""
