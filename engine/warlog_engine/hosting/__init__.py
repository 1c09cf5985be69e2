"""What tournaments and campaigns share. Either is a host: a log that opens battles of its own."""
