"""The dashboard. It is modal and stops the sentence's clock, so it never runs beside typing."""
