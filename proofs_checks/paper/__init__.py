"""The ledger: every claim of the paper."""
