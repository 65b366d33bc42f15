"""Readers of catalogues, files and screenshots."""
