from tests.assistants.conftest import replay  # noqa: F401
from tests.memory_files.conftest import coder, user_home  # noqa: F401
