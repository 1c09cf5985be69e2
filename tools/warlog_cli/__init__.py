"""The `warlog` command. Heavy imports wait inside each command, to keep it quick to start."""
