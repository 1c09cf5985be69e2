"""The log: records, their chain and seal, the file format, and the ways to check them."""
