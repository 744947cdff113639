"""The text of a formula as a tree that has one reading: tokens, grammar and the checks on it."""
