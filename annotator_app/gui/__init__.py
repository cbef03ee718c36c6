"""The window, and the threads that keep it free."""
