"""What Conch does: keeps each chat's evidence, remembers, recalls, forgets, and words the prompt block."""

PUBLIC_MODULES = (
    "activity",
    "advice",
    "block",
    "browsing",
    "cases",
    "chat",
    "chats",
    "projects",
    "questions",
    "service",
)
