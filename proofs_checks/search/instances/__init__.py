"""The search for concrete instances: examples that meet assumptions, and counterexamples to a sentence."""
