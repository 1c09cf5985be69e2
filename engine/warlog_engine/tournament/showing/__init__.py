"""A tournament as people see it: its view, its story and its exports."""
