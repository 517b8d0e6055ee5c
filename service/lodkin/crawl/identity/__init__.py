"""What is one dataset: listings to groups, and groups to slugs."""
