"""Where the project's own files are."""

from pathlib import Path

ROOT = Path(__file__).parent.parent
STORED_FILES = ROOT / "tests" / "stored"
