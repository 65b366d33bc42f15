"""Turns requests into candidate climbs, with any of the three generators."""
