"""What both families of engine are built from."""
