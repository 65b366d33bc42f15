"""What a user can do, with no Discord in it."""
