"""Writing in the journal, and changing or taking back what is there."""
