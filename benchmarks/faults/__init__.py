"""Mixed traffic to a real server, with faults mixed in."""
