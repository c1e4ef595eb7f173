"""What a person can put on the record between two rounds."""

from collections.abc import Mapping

from engine.debate.context import TurnContext
from engine.debate.stopping import stop_reason
from engine.debate.subject import Ids
from engine.errors import InputError
from engine.evidence.secrets import mask_keys
from engine.records.base import PERSON, Outcome, Severity
from engine.records.entries import Pinned
from engine.records.evidence import Source
from engine.records.objection import Move, Objection
from engine.records.transcript import Element, State, Turn, fold
from engine.safe import strip_controls

OBJECTION_CHECK = "person.objection"


class PersonsTurn:
    def __init__(self, context: TurnContext) -> None:
        self.context, self.round, self.turn = context, context.step.round, Turn()

    @property
    def state(self) -> State:
        return fold([*self.context.state.turns, self.turn])

    def target(self, typed: str) -> Element:
        if element := self.context.subject.targets(self.state).get(typed.strip().upper()):
            return element
        raise InputError(f"The draft has no {typed}. View it to see its ids.")

    def objection(self, typed: str) -> Objection:
        if objection := self.state.objections.get(typed.strip().upper()):
            return objection
        raise InputError(f"There is no objection {typed}.")

    def add_fact(self, text: str) -> list[str]:
        """The fact becomes a source of its own, so that it is quoted like any other."""
        number = len(self.context.inputs.sources) + len(self.state.sources) + 1
        source = Source(name=f"person, note {number}", text=_said(text) + "\n")
        facts = self.context.library.add(source)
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
        self.turn.objections.append(self.context.subject.place(objection))
        return objection.id

    def rule(self, objection: Objection, outcome: Outcome, reason: str) -> None:
        self.turn.moves.append(Move.ruling(objection.id, PERSON, self.round, outcome, _said(reason)))

    def mendable(self, element: Element) -> dict[str, str]:
        """The free-text fields of an element. For the rest, a person raises an objection."""
        spec = self.context.subject.types.get(element.type)
        fields = spec.fields.model_fields if spec else {}
        free = [name for name, field in fields.items() if field.annotation is str]
        if not free:
            raise InputError("A file under review is never changed. Raise an objection instead.")
        return {name: element.content[name] for name in free}

    def mend(self, element: Element, texts: Mapping[str, str]) -> None:
        changed = {name: _said(text) for name, text in texts.items() if text != element.content[name]}
        self.turn.entries.append((self.state.latest(Pinned) or Pinned()).extended({element.id: changed}))
        self.turn.elements.append(
            element.model_copy(update={"content": element.content | changed, "flagged": None})
        )

    def stop(self) -> None:
        """End the rounds. The arbiter still rules on whatever is open."""
        if stop_reason(self.state, self.context.inputs) is None:
            self.turn.stop_reason = "breaker"
            self.turn.warnings.append(
                self.context.gettext("A person stopped the debate after round {round}.", round=self.round)
            )


def _said(text: str) -> str:
    if said := mask_keys(strip_controls(text).strip()):
        return said
    raise InputError("That was empty, so nothing was recorded.")
