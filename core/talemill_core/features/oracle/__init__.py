"""Epic: fate questions, twists and scenes."""
