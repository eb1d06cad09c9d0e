"""The title, authors, abstract and keywords of one page."""
