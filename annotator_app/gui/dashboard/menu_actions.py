"""What the dashboard and the report ask of the workspace. Surveys are made on its file thread."""

from functools import partial

from PySide6.QtWidgets import QWidget

from annotator_app.analytics.gold import attach
from annotator_app.analytics.presentation.html_report import check_destination, write_report
from annotator_app.analytics.survey import Survey, survey
from annotator_app.analytics.terms import Terms
from annotator_app.corpus.formats.read_options import ReadOptions
from annotator_app.corpus.layers import column_for
from annotator_app.corpus.reading import Document, joined, read_documents
from annotator_app.errors import Progress
from annotator_app.gui.common.file_pickers import choose_files, choose_output
from annotator_app.gui.common.preferences import Preferences
from annotator_app.gui.common.widgets import message_box
from annotator_app.gui.dashboard.dialog import Dashboard
from annotator_app.gui.shell.workspace import Workspace
from annotator_app.wording import listed


class DashboardActions:
    def __init__(self, window: QWidget, workspace: Workspace, preferences: Preferences) -> None:
        self._window, self._workspace, self._preferences = window, workspace, preferences

    def show_dashboard(self) -> None:
        with self._workspace.off_the_clock():
            session = self._workspace.session
            dialog = Dashboard(self._window, self._survey(), Terms.of(session.settings))
            dialog.attach_requested.connect(partial(self._attach, dialog))
            dialog.detach_requested.connect(partial(self._detach, dialog))
            dialog.report_requested.connect(partial(self.write_report, dialog))
            dialog.ask()
            if dialog.terms() != Terms.of(session.settings):
                session.change_settings(dialog.terms().applied_to(session.settings))

    def write_report(self, dialog: Dashboard | None = None) -> None:
        workspace, session = self._workspace, self._workspace.session
        with workspace.off_the_clock():
            parent, project = dialog or self._window, session.path
            if not (path := choose_output(parent, "Write report", project, "report", ".html")):
                return
            check_destination(path)
            found = dialog.survey if dialog else self._survey()
            terms = dialog.terms() if dialog else Terms.of(session.settings)
            workspace.run(
                "Writing", lambda _: write_report(path, found, terms, session.clock.now())
            )
            workspace.news.emit(news := f"Wrote the report to {path}.")
            if dialog:
                dialog.remark.setText(news)

    def _survey(self) -> Survey:
        return self._workspace.file.run("Measuring", survey)

    def _attach(self, dialog: Dashboard) -> None:
        with self._workspace.off_the_clock():
            if not (paths := choose_files(dialog, "Attach a test file", self._preferences)):
                return

            options = ReadOptions(column=column_for(self._workspace.session.layers))

            def read(progress: Progress) -> Document:
                documents = read_documents(paths, progress=progress, options=options)
                return joined(documents, listed([path.name for path in paths]))

            warnings = self._workspace.file.run("Reading", lambda s, p: attach(s, read(p)))
            if warnings:
                message_box(dialog, "\n\n".join(warnings)).exec()
            self._measure_again(dialog)

    def _detach(self, dialog: Dashboard) -> None:
        with self._workspace.off_the_clock():
            self._workspace.file.detach_gold_file()
            self._measure_again(dialog)

    def _measure_again(self, dialog: Dashboard) -> None:
        """If that is cancelled or fails, the figures on show are out of date, so they go."""
        try:
            dialog.show_survey(self._survey())
        except Exception:
            dialog.reject()
            raise
