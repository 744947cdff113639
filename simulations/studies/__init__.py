"""Fixed sets of simulations: the suite of `hsgd verify` and the experiments of Section 6."""
