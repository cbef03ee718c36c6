"""Where the program keeps what is not in a project."""

from typing import Final

from platformdirs import PlatformDirs

from annotator_app import DISTRIBUTION

FOLDERS: Final = PlatformDirs(DISTRIBUTION, appauthor=False)
