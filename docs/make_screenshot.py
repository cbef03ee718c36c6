"""Draw the README's picture from the demo: xvfb-run -a python docs/make_screenshot.py"""

import os
import tempfile
from pathlib import Path

from PySide6.QtTest import QTest

from annotator_app.gui.application import create_application
from annotator_app.gui.keys import Command
from annotator_app.gui.main_window import MainWindow
from annotator_app.gui.preferences import Preferences
from annotator_app.project.demo import create_demo
from annotator_app.session.stopwatch import SystemClock

CORRECTIONS = {"often": "ADV", "than": "SCONJ"}


def main() -> None:
    application = create_application()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CONFIG_HOME"] = folder
        create_demo(demo := Path(folder, "Demo.roi"))
        window = MainWindow(Preferences(theme="light"), SystemClock(), "demo")
        window.resize(1160, 560)
        window.show()
        window.workspace.open(demo)
        page = window.workspace.page
        assert page is not None
        while page.session.loop.busy:
            application.processEvents()
        while page.session.current and page.session.current.prediction.reason != "ranked":
            page.perform(Command.SKIP)
        assert page.session.current is not None
        for place, word in enumerate(page.session.current.sentence.words):
            if word in CORRECTIONS:
                page.editor.move_to(place)
                page.editor.choose(CORRECTIONS[word])
        page.perform(Command.CANCEL)
        QTest.qWait(300)  # For the evidence.
        window.grab().save(str(Path(__file__).with_name("window.png")))
        window.close()
        window.workspace.stop_threads()


if __name__ == "__main__":
    main()
