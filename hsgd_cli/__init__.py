"""The `hsgd` command: arguments and printing only."""
