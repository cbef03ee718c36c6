"""What a survey is shown with: blocks, charts, the report, and JSON."""
