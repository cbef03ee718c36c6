"""What a session does for a team."""
