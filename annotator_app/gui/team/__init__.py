"""The Team menu and its dialogs."""
