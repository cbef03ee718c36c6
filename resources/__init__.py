"""Built-in tagsets, the icon and the demo text. Read them through `importlib.resources`."""
