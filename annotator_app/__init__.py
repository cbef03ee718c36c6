"""The application. Everything in this package is private: its interface is the command line."""

NAME = "ROI Annotator"
DISTRIBUTION = "roi-annotator"
