"""Upper bounds that hold for every problem. All have G = D = 1."""
