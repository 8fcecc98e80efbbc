"""On whose behalf the running code acts, told from the call stack."""

import inspect
import os
import site
import sys
import sysconfig
from collections.abc import Iterator
from enum import Enum, auto
from pathlib import Path
from types import FrameType

from hotdice.files.imports import WATCHABLE
from hotdice.paths import HOME, PACKAGE

OURS = tuple(f"{folder}{os.sep}" for folder in (PACKAGE, HOME / "scripts", HOME / "reports"))
LIBRARIES = (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages())
_RECORDERS = (__file__, str(Path(__file__).with_name("watching.py")))
_ENVIRONMENT_MODULES = ("os", "posixpath", "collections.abc")


class Caller(Enum):
    USER = auto()  # a user's code, directly or through a library
    INDIRECT = auto()  # hotdice at a user's request, or a thread that the user may have started
    OTHER = auto()  # hotdice by itself, or Python as it loads a module


def caller() -> Caller:
    through_hotdice = False
    for frame in _frames():
        if frame.f_code.co_filename.startswith(OURS):
            through_hotdice = True
        elif is_users(frame.f_code.co_filename):
            return Caller.INDIRECT if through_hotdice else Caller.USER
        elif frame.f_code.co_name == "<module>" and _is_known_library(frame):
            return Caller.OTHER
    return Caller.OTHER if through_hotdice else Caller.INDIRECT


def is_users(file_name: str) -> bool:
    return not file_name.startswith(("<", *OURS, *LIBRARIES))


def is_finding_a_module() -> bool:
    """Python lists folders and opens bytecode to do so. Only the module that it runs matters."""
    return next(_frames()).f_code.co_filename.startswith("<frozen importlib")


def is_a_librarys_setting() -> bool:
    """Whether an environment variable is being read by a known library, for its own use."""
    callers = (f for f in _frames() if f.f_globals.get("__name__") not in _ENVIRONMENT_MODULES)
    return _is_known_library(next(callers))


def _is_known_library(frame: FrameType) -> bool:
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    return package in WATCHABLE or package in sys.stdlib_module_names


def _frames() -> Iterator[FrameType]:
    """From the innermost outwards, less those that do the recording."""
    frame = inspect.currentframe()
    while frame:
        if frame.f_code.co_filename not in _RECORDERS:
            yield frame
        frame = frame.f_back
