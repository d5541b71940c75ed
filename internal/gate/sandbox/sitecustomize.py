"""Sends imports from the original tree to its scratch copy.

An editable install names the original by its absolute path, in a .pth file or
in a finder of its own. Python runs this module after it has read those.
"""

import os
import sys

ORIGINAL = os.path.join(os.environ.get("AGENT_VERIFY_ORIGINAL", ""), "")
COPY = os.environ.get("AGENT_VERIFY_COPY", "")


def in_copy(path):
    real = os.path.join(os.path.realpath(path), "")
    installed = "site-packages" in real.split(os.sep) or real.startswith(
        os.path.join(os.path.realpath(sys.base_prefix), "lib", "")
    )
    if installed or not real.startswith(ORIGINAL):
        return path
    return os.path.normpath(os.path.join(COPY, real[len(ORIGINAL) :]))


class Redirect:
    """Moves what another finder finds into the copy."""

    def __init__(self, finder):
        self.finder = finder

    def __getattr__(self, name):
        return getattr(self.finder, name)

    def find_spec(self, name, path=None, target=None):
        from importlib.util import spec_from_file_location

        spec = self.finder.find_spec(name, path, target)
        if spec is None or not spec.has_location or in_copy(spec.origin) == spec.origin:
            return spec
        moved = in_copy(spec.origin)
        return spec_from_file_location(name, moved) if os.path.exists(moved) else None


def redirect():
    sys.path[:] = [in_copy(entry) for entry in sys.path]
    for i, finder in enumerate(sys.meta_path):
        if "editable" in getattr(finder, "__module__", ""):
            sys.meta_path[i] = Redirect(finder)


def run_shadowed():
    """Runs the sitecustomize that this one hides, if there is one."""
    here = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != here]
    ours = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = ours


if ORIGINAL and COPY:
    redirect()
run_shadowed()
