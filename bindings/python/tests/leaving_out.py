"""What the plug-ins do with the tests that they leave out, which are named by a pattern and have a reason."""

from fnmatch import fnmatch

import pytest


def skip(items, left_out):
    for item in items:
        for pattern, reason in left_out.items():
            if any(fnmatch(f"{owner}::{item.name}", pattern) for owner in (item.path.name, item.parent.name)):
                item.add_marker(pytest.mark.skip(reason=reason))


def report(terminalreporter, left_out):
    for pattern, reason in left_out.items():
        terminalreporter.line(f"Skipped {pattern}: {reason}.")
