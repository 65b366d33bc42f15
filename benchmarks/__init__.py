"""Timings, and the stand-ins that they and the tests run against."""
