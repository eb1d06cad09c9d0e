"""The outside world as typed entries: pages, feeds and bibliographies."""
