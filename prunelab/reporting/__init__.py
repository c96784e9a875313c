"""Statistics, figures, tables and the page, all made from stored results."""
