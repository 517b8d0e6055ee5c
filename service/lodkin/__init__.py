"""lodkin finds a linked dataset's kin. The Python API is `lodkin.api`."""
