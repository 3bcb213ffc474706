"""`make soak`: a long, bounded game through restarts and kills."""
