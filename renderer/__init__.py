"""Pictures: boards and climbs in, images out."""
