"""OntoDocWeb: the pages and protocols of a served library. Presentation only; everything goes through Library."""
