"""What the user asked for."""

from engine.records.base import Record


class Brief(Record):
    text: str
    """The question, idea or topic; for a review, the names of the files."""
    lang: str = "en"
    name: str | None = None
    options: list[str] = []
    must: list[str] = []
    criteria: dict[str, float] = {}
    """Weights by criterion."""
    sources: list[str] = []
    """Evidence, as given."""
    files: list[str] = []
    """The documents under review, as given."""
    words: int | None = None
    data_model: bool = False
    constraints: list[str] = []
    """Binding statements taken from an earlier decision."""
    from_run: str | None = None
    changes: list[str] = []
    """What `revise` asked for along this lineage, oldest first."""
