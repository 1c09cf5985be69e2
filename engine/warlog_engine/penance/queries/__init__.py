"""Questions that belong to no battle: the catalogue, lists, scenarios and odds."""
