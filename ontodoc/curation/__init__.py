"""What people do to the papers that a library has: correct, publish, merge, undo and purge them."""
