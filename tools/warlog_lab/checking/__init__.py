"""Trying a ruleset against the rules to keep (docs/rulesets.md)."""
