"""The append-only log: the journal that writes it, and its one reader."""
