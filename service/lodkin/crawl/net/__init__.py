"""The one client through which lodkin reaches other hosts."""
