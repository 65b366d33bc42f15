"""Scores the models on the `val` split."""
