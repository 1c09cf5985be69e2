"""The logs that are in memory: their queues, their followers and their errands."""
