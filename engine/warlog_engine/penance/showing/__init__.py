"""The battle and the catalogue as people see them."""
