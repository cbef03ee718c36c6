"""The log of errors."""

import logging
from contextlib import suppress
from logging.handlers import RotatingFileHandler

from annotator_app import DISTRIBUTION
from annotator_app.files.user_folders import FOLDERS


def log_to_file() -> None:
    with suppress(OSError):
        FOLDERS.user_log_path.mkdir(parents=True, exist_ok=True)
        file = FOLDERS.user_log_path / f"{DISTRIBUTION}.log"
        logging.basicConfig(
            handlers=[RotatingFileHandler(file, maxBytes=2**20, backupCount=2, encoding="utf-8")],
            format="%(asctime)s %(levelname)s %(name)s: %(message)s",
            force=True,
        )
