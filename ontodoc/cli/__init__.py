"""The command line. Commands import what they need when they run, so that --help stays quick."""

import importlib
import pkgutil

from ontodoc.cli import commands
from ontodoc.cli.common import main

for module in pkgutil.iter_modules(commands.__path__):
    importlib.import_module(f"{commands.__name__}.{module.name}")

__all__ = ["main"]
