"""Epic: fate questions, open questions and twists."""
