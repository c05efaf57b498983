"""Times whole jobs through every interface, beside an earlier build and beside peers."""
