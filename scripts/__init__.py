"""Tools for working on Cruxbot."""
