"""Splitters that a later release might have."""

import re

from engine.evidence.split.spans import Span

SPLITTERS = {"words": r"\S+", "lines": r"\S.*\S|\S", "whole": r"(?s)\S.*\S|\S"}


def split_with(monkeypatch, name):
    def split(text):
        return [Span(*piece.span()) for piece in re.finditer(SPLITTERS[name], text)]

    monkeypatch.setattr("engine.evidence.library.split_csv", split)
    monkeypatch.setattr("engine.evidence.library.split_json", split)
    monkeypatch.setattr("engine.evidence.library.split_prose", lambda source: split(source.text))
