"""Folders of `verify table`."""

from collections.abc import Sequence
from pathlib import Path
from typing import cast

from verify.api.checking import Words
from verify.base.progress import Progress
from verify.checker.table import check_table
from verify.kernel.rules.catalogue import ALL, find_rule


def confirm(folder: Path, rules: Sequence[object], progress: Progress) -> Words:
    return cast(Words, check_table(folder, [find_rule(rule) for rule in rules if rule != ALL], progress))
