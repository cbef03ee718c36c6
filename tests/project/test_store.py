import ast

from tests.support.paths import ROOT


def test_nothing_outside_the_project_package_takes_a_stores_connection():
    """import-linter sees imports, but not attributes."""
    users = {
        path.relative_to(ROOT).parts[1]
        for path in (ROOT / "annotator_app").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Attribute) and node.attr == "database"
    }
    assert users == {"project"}
