"""From a scenario or map as people type it to one that is ready for the log."""
