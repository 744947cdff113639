"""Instances, each with a checker that gives a lower bound on its expected gap. All have G = D = 1."""
