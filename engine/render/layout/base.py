"""How a kind of result is shown. A kind that gives only its `body` gets every format."""

from typing import Any, ClassVar, Generic, TypeVar

from engine.language import translatable
from engine.records.inputs import Inputs
from engine.records.objection import Objection
from engine.records.result import BaseResult, Product
from engine.render import phrases
from engine.render.labels import Labels
from engine.render.layout import record
from engine.render.layout.changes import changes
from engine.render.layout.page import Page
from engine.render.outline import Block, Heading, prose, section
from engine.render.readback.reading import Reader

P = TypeVar("P")


class Layout(Page, Generic[P]):
    """The HTML page draws `body`, unless a folder `html` beside the subclass has a `body.html`.

    That folder may also hold `answer.html` for the top of the page, and `style.css`.
    """

    model: ClassVar[type[Product]]
    """The kind's record. A kind that `Result` has no field for names it, so that a stored one is typed."""
    unfinished: ClassVar[str] = translatable("No finished draft yet")
    """The headline of a run that stopped before it had a product."""
    alternatives: ClassVar[bool] = False
    """True when its parts are rivals, of which only the chosen one counts."""
    front_matter = True
    """Whether Markdown lifts each `Property` out of its list."""

    def __init__(self, result: BaseResult, product: P) -> None:
        super().__init__(result)
        self.product = product

    @classmethod
    def of(cls, result: BaseResult) -> "AnyLayout":
        for name, value in result:
            if name not in BaseResult.model_fields and isinstance(value, Product | dict):
                product: Any = cls.model.model_validate(value) if hasattr(cls, "model") else value
                return cls(result.model_copy(update={name: product}), product)
        return cls.without_product(result)

    @classmethod
    def without_product(cls, result: BaseResult) -> "AnyLayout":
        return Unfinished(result, cls)

    def title(self) -> str:
        return phrases.subject(self.result)

    def body(self) -> list[Block]:
        """The product, in sections."""
        return []

    def opening(self) -> list[Block]:
        title = prose(self.title()) or prose(phrases.subject(self.result))
        return [
            Heading(title, 1),
            *self.incomplete(),
            self.stamp(),
            *self.standing(),
            *self.precedents(),
            *changes(self),
        ]

    def closing(self) -> list[Block]:
        return record.record(self)

    def report(self) -> list[Block]:
        return [*self.opening(), *self.body(), *section(self.t("debate"), self.closing())]

    def filed(self) -> list[Block]:
        """All that a Markdown or Word file holds."""
        return [*self.trial(), *self.report()]

    def screen(self, on_terminal: bool) -> list[Block]:
        """What standard output gets."""
        return self.report()

    def abstract(self) -> list[Block]:
        """What the first sheet of a workbook says of the product."""
        return self.standing()

    def rows(self) -> list[list[str]]:
        """A header and rows for a tracker: by default, the objections."""
        t = self.t
        header = "id summary severity outcome check target quote problem suggestion rationale related_lines"
        return [list(map(t, header.split()))] + [
            [
                item.id,
                phrases.shorten(item.problem, phrases.LONGEST_TITLE),
                t(item.severity),
                t(item.outcome),
                item.check,
                phrases.finding_location(item),
                item.quote or "",
                item.problem,
                item.suggestion,
                item.reason,
                phrases.mentioned(item),
            ]
            for item in self.result.objections
        ]

    def task_list(self) -> list[Block]:
        """The work that the result hands over, as a document of its own. Empty if there is none."""
        return []

    def task_rows(self) -> list[list[str]]:
        """The same work, as a header and rows for a tracker."""
        return []

    def checks(self) -> list[str]:
        """The checks that are known to have been performed, whether or not they found anything."""
        return []

    def threads(self) -> list[Objection]:
        """The objections whose whole course the HTML page shows."""
        return self.result.objections

    def template_values(self, inputs: Inputs) -> dict[str, object]:
        """What its own HTML templates need, beside `layout`, `product` and `result`."""
        return {}

    def reader(self) -> Reader:
        """What takes an edited export apart again."""
        return Reader(self)


AnyLayout = Layout[Any]


class Unfinished(Layout[None]):
    """A run that stopped before it had a product, in the words of its kind."""

    def __init__(self, result: BaseResult, intended: type[AnyLayout]) -> None:
        super().__init__(result, None)
        self.t = Labels(result.brief.lang, intended.labels)
        self.headline = self.t.gettext(intended.unfinished)
