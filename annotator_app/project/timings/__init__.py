"""The log as tables for people: visits, raw events and timesheets."""
