"""A team's round in the window."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from annotator_app.project.team.comparing import comparison
from annotator_app.project.team.disputes import open_disputes
from tests.support.driver import cells, close, pick_tag, read_message
from tests.support.samples import TAGGED
from tests.support.team import confirm


def choose_projects(*desks):
    def answer(dialog):
        names = " ".join(f'"{desk.path}"' for desk in desks)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(names)
        dialog.accept()

    return answer


def grid(table):
    columns = range(table.columnCount())
    return [[table.item(row, n).text() for n in columns] for row in range(table.rowCount())]


def test_a_share_is_handed_out_done_under_its_owners_name_and_taken_back(make_team, launch, clock):
    team = make_team(TAGGED)
    lead = launch(team.path, "lead")

    def fill(dialog):
        assert not dialog.go.isEnabled()
        dialog.names.setPlainText("<b>A&\n\n B ")
        dialog.amount.setValue(3)
        dialog.overlap.setValue(0)
        dialog.folder.setText(str(team.folder))
        dialog.accept()

    with lead.answering(fill, read_message("B: 2 sentences")):
        lead.menu("Hand out…")
    assert lead.current.sentence.name == "s0"
    assert lead.window.status.progress.text() == "0 of 6 sentences confirmed, 1 left for you"
    lead.press("Return")
    assert lead.page.accessibleName() == "The rest is handed out or disputed"

    b = launch(annotator=None)
    with b.answering(lambda box: QTest.keyClick(box, Qt.Key.Key_Return)):
        b.window.workspace.open(path := team.folder / "work-B-1.roi")
    assert b.window.status.annotator.text() == "B"
    b.press("Return")
    clock.wait(8)
    on_screen = b.current.sentence, b.current.tags
    b.window.workspace.reload()
    assert (b.current.sentence, b.current.tags) == on_screen
    assert [row["active_seconds"] for row in b.log()] == ["0.0", "8.0"]
    b.press("Return")
    assert b.page.accessibleName() == "Your share is done"
    with b.answering(read_message("B's hand-out")):
        b.menu("Hand out…")
    b.menu("Close project")
    assert "B's hand-out" in team.cli("add", path, team.path.with_name("corpus.conllu"), fails=True)

    def take_back(dialog):
        assert dialog.boxes["<b>A&"].text() == "<b>A&&: 0 of 3 sentences done"
        dialog.boxes["<b>A&"].click()
        dialog.go.click()

    with lead.answering(take_back):
        lead.menu("Shares…")
    assert lead.window.status.progress.text() == "1 of 6 sentences confirmed, 3 left for you"


def test_work_is_merged_compared_and_decided_from_the_keyboard(team, launch, clock):
    a, b = team.hand_out("A", "B")
    confirm(a, left="ADJ", early="ADJ")
    confirm(b)
    a.editor.move_to(1)
    a.session.repairs.split_word(2)
    confirm(a)
    confirm(b)
    lead = launch(team.path, "lead")

    def agree_to_decide(box):
        assert "3 disputes to adjudicate" in box.text()
        QTest.keyClick(box, Qt.Key.Key_Return)

    def decide(dialog):
        assert cells(dialog.open_list, 2) == ["left", "early", "ti · de"]
        assert grid(dialog.versions)[2][:3] == ["left", "ADJ", "VERB"]
        clock.wait(6)
        lead.press_in(dialog, "1", "Ctrl+Z", "2")
        lead.click_later(dialog, "Another tag…")

    def finish(dialog):
        assert cells(dialog.open_list, 2) == ["ti · de"]
        assert [row[1:] for row in grid(dialog.versions)[1:3]] == [["ti", "tide"], ["de", ""]]
        lead.press_in(dialog, "2", "2")
        assert dialog.sentence.text() == "Nothing is disputed."
        assert cells(dialog.decided_list, 4) == ["tide", "PART", "VERB"]
        assert set(cells(dialog.decided_list, 5)) == {"lead"}
        dialog.reject()

    with lead.answering(choose_projects(a, b), agree_to_decide, decide, pick_tag("PART"), finish):
        lead.menu("Merge…")
    assert lead.exported()[0]["tags"] == ["DET", "NOUN", "VERB", "PART", "PUNCT"]
    assert lead.window.status.progress.text().startswith("2 of 6 sentences confirmed")
    assert sum(float(r["active_seconds"]) for r in lead.log() if r["reason"] == "adjudicate") == 6

    def compare(dialog):
        assert grid(dialog.pairs) == [["A and B", "10", "70.0%", "0.651"]]
        assert dialog.confusion.horizontalHeaderItem(0).text() == "ADJ"
        close(dialog)

    with lead.answering(compare):
        lead.menu("Agreement…")


def test_the_leads_open_sentence_gives_way_if_a_merge_disputes_it(team, launch):
    a, b = team.hand_out("A", "B")
    team.cli("take-back", team.path)
    confirm(a, left="ADJ")
    confirm(b)
    (earlier := team.open()).work(5)
    earlier.session.save()
    team.merge(a, b)
    lead = launch(team.path, "lead")
    assert lead.current.sentence.name == "s1"
    assert [row["active_seconds"] for row in lead.log() if row["annotator"] == "lead"] == ["5.0"]


def marked(table):
    """The rows in bold, and the rows with a colour."""
    items = [table.item(row, 0) for row in range(table.rowCount())]
    coloured = (item for item in items if item.background().style() != Qt.BrushStyle.NoBrush)
    return [item.text() for item in items if item.font().bold()], [item.text() for item in coloured]


def test_a_column_keeps_its_authors_tags_and_all_disputes_of_the_sentence_are_marked(team, launch):
    a, b = team.hand_out("A", "B")
    confirm(a, left="ADJ", early="ADJ")
    confirm(b)
    team.merge(a, b)
    lead = launch(team.path, "lead")

    def decide(dialog):
        assert grid(dialog.versions)[1:4] == [
            ["ferry", "NOUN", "NOUN", "NOUN"],
            ["left", "ADJ", "VERB", "◀ this dispute"],
            ["early", "ADJ", "ADV", "? also disputed"],
        ]
        assert marked(dialog.versions) == (["left"], ["left", "early"])
        lead.press_in(dialog, "2")
        assert grid(dialog.versions)[2:4] == [
            ["left", "ADJ", "VERB", "VERB"],
            ["early", "ADJ", "ADV", "◀ this dispute"],
        ]
        assert marked(dialog.versions) == (["early"], ["early"])
        dialog.reject()

    with lead.answering(decide):
        lead.menu("Adjudicate…")


def tables(desk):
    disputes = open_disputes(desk.store)
    return [comparison(desk.store, dispute, disputes) for dispute in disputes]


def test_a_decided_tag_is_not_put_in_the_losers_column_by_a_later_merge(team):
    a, b = team.hand_out("A", "B")
    confirm(a, left="ADJ", early="ADJ")
    confirm(b)
    team.merge(a, b)
    team.decide("--version", 2)
    confirm(a)
    team.merge(a)
    assert tables(team.open())[0].rows[2] == ["left", "", "", "VERB"]


def test_a_disputed_exclusion_is_marked_beside_the_disputed_words(team):
    a, b, c = team.hand_out("A", "B", "C")
    confirm(a, left="ADJ")
    confirm(b)
    c.editor.exclude()
    team.merge(a, b, c)
    of_word, of_status = tables(team.open())
    assert (of_word.at_issue, of_word.also_disputed) == ([3], [0])
    assert (of_status.at_issue, of_status.also_disputed) == ([0], [3])
    assert of_status.rows[0] == ["(the sentence)", "confirmed", "excluded", "◀ this dispute"]
    assert of_status.rows[3] == ["left", "ADJ/VERB", "", "? also disputed"]
