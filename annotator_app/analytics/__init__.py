"""How a project stands and what the rest will take, for the dashboard, the report and `status`."""
