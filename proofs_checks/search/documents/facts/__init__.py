"""What is known where a goal stands, and how proofs are put together from it."""
