"""What a kind of job has to say for itself. Everything else asks this, and never a kind's name."""

from abc import abstractmethod
from collections.abc import Iterable
from datetime import UTC, datetime
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from engine.debate.selector import Agenda
from engine.debate.subject import Draft
from engine.errors import InputError
from engine.evidence.load import reading_warnings
from engine.evidence.secrets import masked
from engine.kinds.job import Change, Job, cleaned, distinct
from engine.language import detect_language
from engine.records.base import Notice
from engine.records.brief import Brief
from engine.records.entries import Entry, Pinned, Summary, Title
from engine.records.evidence import BRIEF_SOURCE, Source
from engine.records.inputs import Inputs
from engine.records.objection import Objection
from engine.records.result import BaseResult, Product
from engine.records.transcript import State, Turn
from engine.settings import Settings

if TYPE_CHECKING:
    from engine.render.layout.base import AnyLayout


class Kind(Agenda):
    """A subclass gives `family`, `prompts`, `types`, `drafting`, `closing` and `product`."""

    asks_for: ClassVar[str] = "topic"
    """What its brief is called."""
    lasting: ClassVar[tuple[type[Entry], ...]] = (Title, Summary, Pinned)
    """The entries that a revision inherits."""
    follows_precedent: ClassVar[bool] = True
    """Whether the repository's accepted decision records bind it."""
    covering: ClassVar[tuple[str, ...]] = ()
    """The types of element that answer to must-haves."""

    @classmethod
    def layout(cls) -> "type[AnyLayout]":
        """How its results are shown: by default, `LAYOUT` in the `layout` module of its package."""
        layout: type[AnyLayout] = import_module(f"{cls.__module__.rpartition('.')[0]}.layout").LAYOUT
        return layout

    @classmethod
    def inputs_from(cls, job: Job, settings: Settings) -> Inputs:
        """Check what the user asked for, and begin the run's inputs with it."""
        if job.options or job.criteria:
            raise InputError(
                "Options and criteria belong to a decision. Leave them out, or use `moot decide`."
            )
        return cls._briefed(job)

    @classmethod
    def _briefed(cls, job: Job) -> Inputs:
        if not (text := cleaned(job.text)):
            raise InputError(
                f"The {cls.asks_for} is empty. Give it as text, in --brief, or as - for standard input."
            )
        brief = Brief(
            text=text,
            lang=job.lang or detect_language(text),
            name=cleaned(job.name or "").strip() or None,
            must=distinct(job.must, "--must"),
            **job.model_dump(include={"sources", "words", "data_model"}),
        )
        source = masked(Source(name=BRIEF_SOURCE, format="markdown", text=text + "\n"))
        return begun(job, brief, sources=[source], warnings=reading_warnings(source, brief.lang))

    def default_checklist(self) -> str:
        return "core"

    def opening(self) -> Turn | None:
        """The whole of a run that needs no model, if this is one."""
        return None

    def preamble(self) -> list[Turn]:
        """What code puts on the record before any model speaks."""
        return []

    def exported(self, result: BaseResult, path: Path) -> bytes | None:
        """What `--out` writes there, where that is not the report."""
        return None

    def revise(self, state: State, change: Change) -> None:
        """Refuse a change that does not suit this kind, or put its own part of it into the child's inputs."""
        if change.options or change.drop_options:
            flag = "--option" if change.options else "--drop-option"
            raise InputError(f"{flag} belongs to a decision. Leave it out.")

    def constraints(self, state: State, lang: str) -> list[str]:
        """What a finished run binds a later one to. With nothing, `--from` cannot name it."""
        return []

    @classmethod
    def rulings_file(cls, settings: Settings) -> Path | None:
        """Where `remember_ruling` writes."""
        return None

    def remember_ruling(self, objection: Objection, settings: Settings) -> None:
        """Keep a person's ruling for later runs too."""

    @abstractmethod
    def product(self, state: State) -> dict[str, Product]:
        """The result's typed field by its name, such as `prd`, assembled by code from what is settled."""

    def beside_product(self, state: State) -> dict[str, Any]:
        """Further fields of the result, such as `workings`."""
        return {}

    def readable(self, draft: Draft) -> Draft:
        """The elements as a person reads them, with placeholders filled in."""
        return draft

    def objections(self, state: State) -> list[Objection]:
        """As the result lists them."""
        return list(state.objections.values())

    def claims(self, state: State) -> dict[str, str]:
        """The texts beside the elements whose figures need a source, by where they stand."""
        summary = state.latest(Summary)
        return {"summary": summary.summary} if summary else {}

    def computed(self, state: State) -> list[str]:
        """Statements whose figures code worked out."""
        return []

    def notices(self, state: State) -> Iterable[Notice]:
        return ()


def begun(job: Job, brief: Brief, **fields: Any) -> Inputs:
    """The inputs before they have an id, checklists and evidence."""
    own = job.model_dump(include={"kind", "mode", "rounds", "votes", "rules_only", "web", "fail_on"})
    return Inputs(run_id="", created_at=datetime.now(UTC), brief=brief, **own | fields)
