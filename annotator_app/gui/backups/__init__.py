"""Making backups, restoring one, and the ways out when a file is lost."""
