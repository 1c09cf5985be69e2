"""From a battle's options to the setup that opens its log."""
