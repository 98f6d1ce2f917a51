"""What Conch does: keeps each chat's evidence, remembers, recalls, forgets, and words the prompt block."""

PUBLIC_MODULES = (
    "activity",
    "advice",
    "block",
    "browsing",
    "callers",
    "cases",
    "chat",
    "chats",
    "checkouts",
    "giving",
    "projects",
    "questions",
    "recalling",
    "service",
)
