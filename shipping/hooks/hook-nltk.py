"""In place of the usual hook, which would ship every corpus in the builder's NLTK data."""

from PyInstaller.utils.hooks import collect_data_files

datas = collect_data_files("nltk", includes=["VERSION"])
