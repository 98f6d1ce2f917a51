"""What Conch does: keeps each chat's evidence, remembers, recalls, forgets, and words the prompt block."""
