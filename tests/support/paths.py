"""Where the tests find what is not code."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MODELS = ROOT / "tests" / "data" / "models"
PROJECTS = ROOT / "tests" / "data" / "projects"
SHARED = ROOT.parent / "shared"
