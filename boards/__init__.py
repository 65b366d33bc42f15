"""Boards, holds, climbs, grades, notations and setting rules."""
