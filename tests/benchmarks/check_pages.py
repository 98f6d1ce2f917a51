import random
from itertools import count


def page_of(size, cases):
    """The corpus's own pages, shuffled. The numbers keep repeats from being the same text."""
    chance, reads = random.Random(0), [event["read"] for case in cases for event in case["events"] if "read" in event]
    parts, numbers = [], count()
    while size > 0:
        parts.append(f"{chance.choice(reads)} ({next(numbers)})")
        size -= len(parts[-1].encode()) + 1
    return "\n".join(parts)
