"""The parts of `papers`, which reads a LaTeX source: macros, structure, formulas and prose."""
