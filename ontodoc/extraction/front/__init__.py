"""Reading the pages that open a document: covers, title pages and imprints."""
