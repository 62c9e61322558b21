"""Splits, searches, scores and intervals."""
