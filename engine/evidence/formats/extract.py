"""What a reader builds: a paragraph or table row a line, with the places where a person finds them."""

from collections.abc import Sequence

from engine.evidence import limits
from engine.evidence.secrets import mask_keys
from engine.evidence.unreadable import UnreadableError
from engine.records.evidence import Attribution, Omission, Source
from engine.safe import one_line

_PLACE_CHARACTERS = 80
_OLDER = "[older] "
_Voice = tuple[str | None, str | None, bool]
"""Speaker, date, and whether the words are older."""


class Extract:
    def __init__(self, name: str, file_format: str) -> None:
        self._name = name
        self._format = file_format
        self._lines: list[str] = []
        self._places: list[tuple[int, str]] = []
        self._headings: list[tuple[int, int]] = []
        self._omissions: list[Omission] = []
        self._attributions: list[Attribution] = []
        self._voice: _Voice = (None, None, False)
        self._written_voice: _Voice = self._voice
        self._characters = 0

    @property
    def line_count(self) -> int:
        return len(self._lines)

    def attribute(self, speaker: str | None, date: str | None, *, older: bool = False) -> None:
        """Say whose words follow. Older ones are marked in the text too, since a quote travels alone."""
        self._voice = (one_line(speaker or "") or None, date, older)

    def paragraph(self, text: str, place: str | None = None) -> None:
        if not (line := one_line(text)):
            return
        self._characters += len(line)
        limits.check_size(self._characters, self._name, unpacked=True)
        speaker, date, older = self._voice
        self._lines.append(_OLDER + line if older and not line.startswith(_OLDER) else line)
        if self._voice != self._written_voice:
            self._written_voice = self._voice
            self._attributions.append(
                Attribution(line=len(self._lines), speaker=speaker, date=date, older=older)
            )
        if place and (not self._places or self._places[-1][1] != place):
            self._places.append((len(self._lines), one_line(place)))

    def heading(self, text: str, level: int, place: str | None = None) -> None:
        """Unless `place` says otherwise, the heading names the place of what follows."""
        if title := one_line(text):
            self.gap()
            self.paragraph(title, place or mask_keys(title)[:_PLACE_CHARACTERS])
            self._headings.append((len(self._lines), level))

    def row(self, cells: Sequence[str], place: str | None = None) -> None:
        texts = [one_line(cell).replace("|", r"\|") for cell in cells]
        if any(texts):
            self.paragraph(f"| {' | '.join(texts)} |", place)

    def omit(self, cause: str, place: str | None = None, detail: str = "") -> None:
        """Note what could not be read as it is seen. The place defaults to that of the last line."""
        place = place or (self._places[-1][1] if self._places else None)
        self._omissions.append(Omission(cause=cause, place=place, detail=one_line(detail)))

    def skip(self, error: UnreadableError, part: str) -> None:
        """Note an attachment or a member of an archive that is left out whole."""
        self._omissions.append(Omission(cause=error.kind.value[0], detail=error.detail, part=part))

    def include(self, inner: Source, place: str, level: int) -> None:
        """Copy an attachment's lines, with its places within `place` and its headings below `level`."""
        places, levels = dict(inner.places), dict(inner.headings)
        voices = {each.line: each for each in inner.attributions}
        for number, line in enumerate(inner.text.split("\n"), 1):
            within = f"{place}, {places[number]}" if number in places else None
            if voice := voices.get(number):
                self.attribute(voice.speaker, voice.date, older=voice.older)
            if number in levels:
                self.heading(line, level + levels[number], within or self._places[-1][1])
            elif line:
                self.paragraph(line, within)
            else:
                self.gap()
        self._omissions += [
            omission.model_copy(update={"place": ", ".join(filter(None, [place, omission.place]))})
            for omission in inner.omissions
        ]

    def gap(self) -> None:
        """A blank line, which also parts one table from the next."""
        if self._lines and self._lines[-1]:
            self._lines.append("")

    def source(self) -> Source:
        text = "\n".join(self._lines).rstrip("\n") + "\n"
        return Source(
            name=self._name,
            format=self._format,
            text=text,
            places=self._places,
            headings=self._headings,
            attributions=self._attributions,
            omissions=self._omissions,
        )
