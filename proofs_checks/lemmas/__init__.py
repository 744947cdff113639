"""General lemmas, each proved by the kernel."""
