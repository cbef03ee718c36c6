"""The command that shows whether an installation works."""

from pathlib import Path
from typing import Annotated

import typer

from annotator_app.files.user_folders import FOLDERS
from annotator_app.gui.shell.requirements import system_libraries


def register(app: typer.Typer) -> None:
    @app.command("self-test")
    def self_test(
        compiled: Annotated[
            bool, typer.Option("--compiled", help="Fail if the tagger still has to be compiled.")
        ] = False,
    ) -> None:
        """Check that this installation works.

        It makes a project in a temporary folder, tags sentences by key in a window that is not
        shown, trains and exports. Your projects, preferences and backups are left alone.

        \b
        Examples:
          roi-annotator self-test
          roi-annotator self-test --compiled
        """
        from tempfile import TemporaryDirectory

        with system_libraries():
            from annotator_app.cli.self_test_steps import run_trial

        with (
            TemporaryDirectory(ignore_cleanup_errors=True) as folder,
            FOLDERS.moved_to(Path(folder)),
        ):
            run_trial(app, Path(folder), may_compile=not compiled)
        print("The self-test passed.")
