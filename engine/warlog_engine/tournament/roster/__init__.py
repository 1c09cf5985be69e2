"""Reading a roster of players from a CSV file or a typed list. `reader.py` is the way in."""
