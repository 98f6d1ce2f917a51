"""What clients run: `python -I -S quick_hook.py CLIENT --home FOLDER`.

Python compiles a script each time, and a module only once, so the hook itself is imported.
"""

import sys

if __name__ == "__main__":
    sys.path.append(__file__.rpartition("/")[0])
    hook = __import__("hook")
    sys.path.pop()
    hook.run(sys.argv[3], sys.argv[1])
