"""Light and dark. Colours are derived from the palette, so they follow the system's."""

from dataclasses import dataclass
from typing import Final

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette

THEMES: Final = {
    "system": Qt.ColorScheme.Unknown,
    "light": Qt.ColorScheme.Light,
    "dark": Qt.ColorScheme.Dark,
}


@dataclass(frozen=True)
class Colours:
    paper: QColor
    ink: QColor
    quiet: QColor
    rule: QColor
    accent: QColor
    doubt: QColor
    change: QColor
    fault: QColor

    def wash(self, colour: QColor, strength: float = 0.14) -> QColor:
        return _blend(self.paper, colour, strength)


def colours(palette: QPalette) -> Colours:
    active = QPalette.ColorGroup.Active
    paper = palette.color(active, QPalette.ColorRole.Base)
    ink = palette.color(active, QPalette.ColorRole.Text)
    signals = (
        ("#7fb0ff", "#f0b64d", "#6fd09a", "#ff8d85")
        if _is_dark(palette)
        else ("#2563c9", "#8f5a00", "#15703f", "#b3261e")
    )
    return Colours(
        paper, ink, _blend(paper, ink, 0.6), _blend(paper, ink, 0.2), *map(QColor, signals)
    )


def apply_theme(name: str) -> None:
    scheme = THEMES.get(name, Qt.ColorScheme.Unknown)
    QGuiApplication.setPalette(QPalette())
    QGuiApplication.styleHints().setColorScheme(scheme)
    dark = scheme is Qt.ColorScheme.Dark
    # Some platforms take no notice of the request.
    if scheme is not Qt.ColorScheme.Unknown and _is_dark(QGuiApplication.palette()) != dark:
        QGuiApplication.setPalette(_plain_palette(dark=dark))


def _plain_palette(*, dark: bool) -> QPalette:
    window, base = ("#2b2d31", "#1e1f22") if dark else ("#efefef", "#ffffff")
    palette = QPalette(QColor(window))
    palette.setColor(QPalette.ColorRole.Base, QColor(base))
    palette.setColor(QPalette.ColorRole.AlternateBase, _blend(QColor(base), QColor(window), 0.5))
    palette.setColor(QPalette.ColorRole.Highlight, QColor("#2563c9"))
    palette.setColor(QPalette.ColorRole.HighlightedText, QColor("#ffffff"))
    ink = QColor("#e6e6e6" if dark else "#000000")
    for role in (
        QPalette.ColorRole.Text,
        QPalette.ColorRole.WindowText,
        QPalette.ColorRole.ButtonText,
    ):
        palette.setColor(role, ink)
        palette.setColor(QPalette.ColorGroup.Disabled, role, _blend(QColor(window), ink, 0.4))
    palette.setColor(QPalette.ColorRole.PlaceholderText, _blend(QColor(base), ink, 0.6))
    return palette


def _is_dark(palette: QPalette) -> bool:
    return palette.color(QPalette.ColorRole.Base).lightness() < 128


def _blend(start: QColor, end: QColor, share: float) -> QColor:
    return QColor.fromRgbF(
        start.redF() + share * (end.redF() - start.redF()),
        start.greenF() + share * (end.greenF() - start.greenF()),
        start.blueF() + share * (end.blueF() - start.blueF()),
    )
