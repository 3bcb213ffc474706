"""A campaign's story for its group: a page that is kept up to date, or a file for a room."""
