"""The lock that makes a fork wait for imports and compiling.

A process that forks while another thread imports or compiles would inherit locks that nothing ever
frees. So all such work holds this one lock.
"""

import logging  # noqa: F401  Its own hook must come first, so that it runs after ours.
import os
import threading

loading = threading.RLock()

if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=loading.acquire, after_in_parent=loading.release, after_in_child=loading.release
    )
