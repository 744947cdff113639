"""Proves the lines of a document, choosing the facts and making the moves that papers leave unsaid."""
