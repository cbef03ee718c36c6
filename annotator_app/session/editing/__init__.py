"""Changes beyond tagging the open sentence. Each is one step of undo."""
