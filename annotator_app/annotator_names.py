"""Annotators' names. Tags and hours are recorded under them, so one person has one spelling."""

import getpass
from contextlib import suppress
from typing import Final
from unicodedata import category, normalize

from annotator_app.errors import UserError

_UNSHOWABLE: Final = {"Cc", "Cs", "Zl", "Zp"}
"""Controls, line breaks, and the surrogates that stand for bytes which are not UTF-8."""


def login_name() -> str:
    with suppress(OSError, KeyError, ImportError):
        return getpass.getuser()
    return ""


def normal_name(text: str) -> str:
    return normalize("NFC", text).strip() or text


def fault_of_name(text: str) -> str | None:
    kinds = set(map(category, text.strip()))
    if kinds <= {"Cf", "Zs"}:
        return "A name cannot be blank."
    if kinds & _UNSHOWABLE:
        return f"The name {text!a} holds a character that cannot be shown."
    return None


def checked_name(text: str) -> str:
    """For a name that somebody is to work under. A project may hold older ones that fail this."""
    if fault := fault_of_name(text):
        raise UserError(fault)
    return normal_name(text)
