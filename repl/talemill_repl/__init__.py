"""The terminal: the prompt, one-shot and piped play, and files in and out."""
