"""What a person can put on the record between two rounds."""

from collections.abc import Mapping

from engine.debate.desk import Desk
from engine.debate.kind import Ids
from engine.debate.stopping import stop_reason
from engine.errors import InputError
from engine.records.base import PERSON, Outcome, Severity
from engine.records.entries import from_notes
from engine.records.evidence import Source
from engine.records.objection import Move, Objection
from engine.records.transcript import Element, State, Turn, fold
from engine.safe import strip_controls

OBJECTION_CHECK = "person.objection"


class PersonsTurn:
    def __init__(self, desk: Desk, before: State, round_number: int) -> None:
        self.desk, self.round, self.turn = desk, round_number, Turn()
        self._before = before

    @property
    def state(self) -> State:
        return fold([*self._before.turns, self.turn])

    def target(self, typed: str) -> Element:
        if element := self.desk.kind.targets(self.state).get(typed.strip().upper()):
            return element
        raise InputError(f"The draft has no {typed}. View it to see its ids.")

    def objection(self, typed: str) -> Objection:
        if objection := self.state.objections.get(typed.strip().upper()):
            return objection
        raise InputError(f"There is no objection {typed}.")

    def add_fact(self, text: str) -> list[str]:
        """The fact becomes a source of its own, so that it is quoted like any other."""
        number = len(self.desk.inputs.sources) + len(self.state.sources) + 1
        source = Source(name=f"person, note {number}", text=_said(text) + "\n")
        facts = self.desk.library.add(source)
        self.turn.sources.append(source)
        self.turn.facts += facts
        return [fact.id for fact in facts]

    def object_to(
        self, target: Element, problem: str, fix: str, severity: Severity, *, allows_cut: bool
    ) -> str:
        objection = Objection(
            id=Ids(self.state).next("O"), round=self.round, check=OBJECTION_CHECK, target=target.id,
            severity=severity, problem=_said(problem), suggestion=_said(fix), raised_by=PERSON,
            allows_cut=allows_cut,
        )  # fmt: skip
        self.turn.objections.append(self.desk.kind.place(objection))
        return objection.id

    def rule(self, objection: Objection, outcome: Outcome, reason: str) -> None:
        self.turn.moves.append(Move.ruling(objection.id, PERSON, self.round, outcome, _said(reason)))

    def mendable(self, element: Element) -> dict[str, str]:
        """The free-text fields of an element. For the rest, a person raises an objection."""
        fields = self.desk.kind.fields(element.type, self.state.elements, {})
        free = [
            name for name, schema in fields.items() if schema.get("type") == "string" and "enum" not in schema
        ]
        if not free:
            raise InputError("A file under review is never changed. Raise an objection instead.")
        return {name: element.content[name] for name in free}

    def mend(self, element: Element, texts: Mapping[str, str]) -> None:
        changed = {name: _said(text) for name, text in texts.items() if text != element.content[name]}
        pinned = self.state.notes.get("pinned", {})
        self.turn.entries += from_notes(
            {"pinned": {**pinned, element.id: sorted({*pinned.get(element.id, []), *changed})}}
        )
        self.turn.elements.append(
            element.model_copy(update={"content": element.content | changed, "flagged": None})
        )

    def stop(self) -> None:
        """End the rounds. The arbiter still rules on whatever is open."""
        if stop_reason(self.state, self.desk.inputs) is None:
            self.turn.stop_reason = "breaker"
            self.turn.warnings.append(
                self.desk.gettext("A person stopped the debate after round {round}.", round=self.round)
            )


def _said(text: str) -> str:
    if said := strip_controls(text).strip():
        return said
    raise InputError("That was empty, so nothing was recorded.")
