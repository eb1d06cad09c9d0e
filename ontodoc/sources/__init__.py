"""From whatever a user names (files, folders, URLs, DOIs) to claims."""
