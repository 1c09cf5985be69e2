"""Penance: Absolution Through Steel, by KeeberGoblin. Unofficial; see docs/penance.md."""
