"""Places and the roads between them. What is said in them is the `hearsay` feature."""
