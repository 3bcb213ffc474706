"""From the text of a file to tables: one module a format. Loaded only by `table import`."""
