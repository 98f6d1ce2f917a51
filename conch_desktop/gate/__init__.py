"""The one way in which a memory changes. Begin with `transitions.py`: it says who may do what, and how that is kept."""

PUBLIC_MODULES = (
    "arrivals",
    "authority",
    "automatic",
    "catalog",
    "consent",
    "erasing",
    "from_backups",
    "gate",
    "reconciling",
    "replacing",
    "requests",
    "rows",
)
