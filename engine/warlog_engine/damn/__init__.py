"""DAMN!, the d6 wargame by DB Spitzer (Shadowcrafted). Unofficial; see docs/damn.md."""
