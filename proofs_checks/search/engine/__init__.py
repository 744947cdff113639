"""What every tactic stands on: the state of a search, and the building of a proof."""
