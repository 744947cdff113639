"""From claims to verdicts: files, workers, certificates and results."""
