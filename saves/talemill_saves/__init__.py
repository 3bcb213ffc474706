"""The files that talemill keeps: campaigns, their caches and the table library."""
