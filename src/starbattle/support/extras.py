"""Importing what only an extra installs."""

import importlib
from typing import Any

from starbattle.errors import MissingExtraError
from starbattle.support.limits import clock


def extra(module: str, name: str) -> Any:
    """Import a module, or raise an error that says how to install the extra `name`."""
    try:
        with clock.loading():
            return importlib.import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f"this needs {module.partition('.')[0]}: "
            f'in a checkout of starbattle, run  pip install ".[{name}]"'
        ) from error
