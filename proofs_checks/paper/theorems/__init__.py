"""The paper's theorems, from named assumptions to the formulas of hsgd_theory."""
