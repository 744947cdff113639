"""Optimisers and their step sizes."""
