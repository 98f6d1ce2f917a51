"""Where Conch keeps its files."""

import os


def find_home() -> str:
    """`CONCH_HOME`, or the platform's data folder. Doesn't create it."""
    if chosen := os.environ.get("CONCH_HOME"):
        return os.path.abspath(os.path.expanduser(chosen))
    import platformdirs  # 16 ms that a caller with CONCH_HOME need not pay

    return platformdirs.user_data_dir("conch-desktop", appauthor=False)
