"""The SQLite file: its connection, schema, checks, lock and backups."""
