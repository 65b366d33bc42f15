"""All of Cruxbot's own SQL: the club database and the catalogue."""
