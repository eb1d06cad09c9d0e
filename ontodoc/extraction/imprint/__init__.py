"""What the publisher prints around a document: its venue, date and pages, its identifiers and its licence."""
