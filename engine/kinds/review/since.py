"""Where each finding of an earlier review now stands, and whether a change bears on it."""

from collections.abc import Sequence
from functools import cached_property
from itertools import islice

from engine.debate.panel import is_outweighed
from engine.debate.triage import Strengths
from engine.evidence.library import Library
from engine.evidence.tokens import estimate_tokens
from engine.kinds.review.changes import Changes, digest
from engine.kinds.review.earlier import number_of, read_with
from engine.kinds.review.lines import Lines
from engine.language import translate
from engine.records.base import CODE, PERSON
from engine.records.evidence import Fact
from engine.records.inputs import EarlierReview, Inputs
from engine.records.objection import Mention, Objection
from engine.records.transcript import CARRY, Turn

_SMALL_CHANGE_TOKENS, _MOST_CHANGE_TOKENS = 2_000, 6_000
_MOST_PATCHES_IN_A_LINE, _MOST_VERSIONS = 4, 500


class Since:
    def __init__(self, inputs: Inputs, earlier: EarlierReview, lines: Lines) -> None:
        self.earlier, self._inputs, self._lines = earlier, inputs, lines
        self._index = {document.name: index for index, document in enumerate(inputs.documents)}
        self._changes = {each.name: Changes(each, earlier.lines.get(each.name)) for each in inputs.documents}
        self.written = [
            target
            for name, changes in self._changes.items()
            for line in changes.written
            for target in lines.targets_on(self._index[name], line)
        ]
        """The targets on new or reworded lines."""
        self.rereads_all = earlier.rules_only or not {*read_with(inputs)} <= {*earlier.read_with}
        self.touched: list[str] = []
        """The standing findings that name a line which has changed."""
        self.was: dict[str, str] = {}
        """The earlier quote of each of those whose first place is among the changed ones."""
        self.answerable: list[str] = []
        """Those that a change anywhere could settle."""
        self.carried = [self._carried(finding) for finding in earlier.findings if finding.raised_by != CODE]
        """A model's findings in their new places. One whose patch has been applied is `fixed`."""

    @property
    def unread(self) -> set[str]:
        """What a whole file lacks is asked only of a file that no model has read."""
        if self.rereads_all:
            return set(self._lines.elements())
        fresh = [
            self._lines.target(self._index[name], None) for name, c in self._changes.items() if not c.is_known
        ]
        return {*self.written, *fresh}

    @cached_property
    def is_small(self) -> bool:
        """Whether one call can read the change and judge the findings too."""
        if self._inputs.votes > 1 or self.unread != set(self.written):
            return False
        sizes = {key: estimate_tokens(element.text()) for key, element in self._lines.elements().items()}
        room = min(max(_SMALL_CHANGE_TOKENS, sum(sizes.values()) // 4), _MOST_CHANGE_TOKENS)
        return sum(sizes[target] for target in self.written) <= room

    @property
    def needs_model(self) -> bool:
        return bool(self.unread or self.touched or self.answerable)

    @cached_property
    def facts(self) -> dict[str, Fact]:
        """By its earlier id, each fact that the evidence still holds."""
        if not (self.earlier.facts and self._inputs.sources):
            return {}
        library = Library(self._inputs.sources)
        present = {
            fact.quote: fact for source in self._inputs.sources for fact in library.passages(source.name)
        }
        return {fact.id: present[fact.quote] for fact in self.earlier.facts if fact.quote in present}

    def turn(self, carried: list[Objection], by_rule: Sequence[tuple[Objection, Objection | None]]) -> Turn:
        """All that code knows. `by_rule` pairs each rule's finding with the one that it continues."""
        findings, last = {finding.id: finding for finding in carried}, self.earlier.last_number
        standing = [finding for finding in carried if finding.outcome != "fixed"]
        for finding, old in by_rule:
            if old and old.id not in findings:
                findings[old.id] = self._continued(finding, self._inherited(old))
            elif not is_outweighed(finding, standing):
                last += 1
                findings[f"O{last}"] = finding.model_copy(update={"id": f"O{last}", "round": 1})
        checks = {check.name for each in self._inputs.checklists for check in each.checks if check.rule}
        reason = translate(self._inputs.brief.lang, "The rule no longer fires.")
        gone = {"outcome": "fixed", "reason": reason, "decided_by": CODE, "facts": [], "thread": []}
        missing = [o for o in self.earlier.findings if o.id not in findings and o.outcome == "upheld"]
        findings |= {old.id: old.model_copy(update=gone) for old in missing if old.check in checks}
        return Turn(
            speaker=CODE, action=CARRY, objections=sorted(findings.values(), key=lambda o: number_of(o.id)),
            facts=list(self.facts.values()),
            dropped=[f"O{last}"] if last and f"O{last}" not in findings else [],
            entries=[Strengths(strengths=self.earlier.strengths)],
            warnings=self._warnings([old.id for old in missing if old.check not in checks]),
        )  # fmt: skip

    def _continued(self, finding: Objection, old: Objection) -> Objection:
        """A rule's finding with its earlier id and, unless a person has since ruled, its earlier ending."""
        kept = ["id", "round", "rank"]
        is_undebated = old.decided_by == CODE and self.rereads_all and not self._inputs.rules_only
        if finding.decided_by != PERSON and not is_undebated:
            kept += ["outcome", "reason", "decided_by", "severity", "facts", "thread"]
        return finding.model_copy(update={name: getattr(old, name) for name in kept})

    def _warnings(self, not_run: list[str]) -> list[str]:
        lang, earlier, said = self._inputs.brief.lang, self.earlier, []
        if earlier.absent:
            message = translate(
                lang,
                "The earlier review also covered {names}. Its findings there are left out, not resolved.",
                names=", ".join(earlier.absent),
            )  # fmt: skip
            said.append(message)
        if not_run:
            message = translate(
                lang, "The rules that found {names} were not run. Those findings are left out, not resolved.",
                names=", ".join(not_run),
            )  # fmt: skip
            said.append(message)
        if self._inputs.rules_only:
            if unjudged := ", ".join([*self.touched, *self.answerable]):
                said.append(
                    translate(
                        lang, "Only a model can tell whether the changes resolve {names}.", names=unjudged
                    )
                )
        elif None in earlier.lines.values():
            said.append(
                translate(lang, "The earlier result does not tell what has changed, so all was read.")
            )
        elif self.rereads_all:
            said.append(
                translate(
                    lang, "No model had read the text with these checklists and sources, so all was read."
                )
            )
        return said

    def rule_findings_of(self, occurrences: Sequence[Objection]) -> dict[int, Objection]:
        """For each of the rules' present findings that is not new, by its position, the earlier one."""
        earlier: dict[tuple[str, str | None, int | None], list[tuple[Objection, bool]]] = {}
        for old in (finding for finding in self.earlier.findings if finding.raised_by == CODE):
            for source, line, quote in [(old.source, old.line, old.quote), *map(_parts, old.mentions)]:
                now, untouched = self._follow(source, line, quote)
                if now or not line:
                    earlier.setdefault((old.check, source, now), []).append((old, untouched))
        found: dict[int, Objection] = {}
        # The same words come first, since a rule can find two faults in one line.
        for exactly in (True, False):
            for position, finding in enumerate(occurrences):
                alike = earlier.get((finding.check, finding.source, finding.line), [])
                for old, untouched in alike if position not in found else ():
                    # A dismissal was of those words, and does not pass to others that took their place.
                    if old.problem == finding.problem or (
                        not exactly and (untouched or old.outcome == "upheld")
                    ):
                        found[position] = old
                        alike.remove((old, untouched))
                        break
        return found

    def _inherited(self, old: Objection) -> Objection:
        """With the facts that it and its thread cite under their present ids."""

        def cited(facts: list[str]) -> list[str]:
            return [self.facts[key].id for key in facts if key in self.facts]

        thread = [move.model_copy(update={"facts": cited(move.facts)}) for move in old.thread]
        return old.model_copy(update={"facts": cited(old.facts), "thread": thread})

    def _follow(self, source: str | None, line: int | None, quote: str | None) -> tuple[int | None, bool]:
        return self._changes[source or ""].follow(line, quote or "") if line else (None, True)

    def _place(self, source: str | None, line: int | None, quote: str | None) -> tuple[str | None, bool]:
        now, untouched = self._follow(source, line, quote)
        return self._lines.holding(self._index[source or ""], now, quote or "") if now else None, untouched

    def _carried(self, old: Objection) -> Objection:
        places = [
            self._place(old.source, old.line, old.quote),
            *(self._place(*_parts(m)) for m in old.mentions),
        ]
        own, targets = places[0][0], [target for target, _ in places if target]
        target, related = next(iter(targets), None), targets[1:]
        text, quote, patch = self._lines.line_of(own) if own else "", old.quote or "", old.patch
        # A patch that adds to its quote leaves the quote standing, and must not be offered twice.
        holds = bool(quote) and text.count(quote) == 1 and (places[0][1] or not (patch and patch in text))
        finding = self._lines.located(
            self._inherited(old).model_copy(
                update={
                    "target": target or self._lines.target(self._index[old.source or ""], None),
                    "related": [other for other in dict.fromkeys(related) if other != target],
                    "mentions": [],
                    "quote": quote if holds and (patch is not None or places[0][1]) else None,
                    "patch": patch if holds else None,
                }
            )
        )
        if old.outcome != "upheld":
            return finding
        if patch is not None and not places[0][1] and self._is_applied(old, text):
            reason = translate(self._inputs.brief.lang, "Its patch has been applied.")
            return finding.model_copy(update={"outcome": "fixed", "reason": reason, "decided_by": CODE})
        # A review by rules carries findings past changes that no model has seen.
        if self.earlier.rules_only or not all(untouched for _, untouched in places):
            self.touched.append(old.id)
            if not places[0][1]:
                self.was[old.id] = quote
        elif patch is None and self._anything_changed:
            self.answerable.append(old.id)
        return finding

    @cached_property
    def _anything_changed(self) -> bool:
        return any(changes.written or changes.gone for changes in self._changes.values())

    def _is_applied(self, old: Objection, text: str) -> bool:
        """Whether the patches of its line, this one among them, are all that has changed there."""
        others = [
            other
            for other in self.earlier.findings
            if (other.source, other.line) == (old.source, old.line)
            and other.patch is not None
            and other is not old
        ]
        versions = _unpatched({text}, old)
        for other in others[:_MOST_PATCHES_IN_A_LINE]:
            versions |= _unpatched(set(islice(versions, _MOST_VERSIONS)), other)
        return self._changes[old.source or ""].before.get(old.line or 0, "") in map(digest, versions)


def _unpatched(texts: set[str], finding: Objection) -> set[str]:
    """Each way of taking the patch back out."""
    patch, quote = finding.patch or "", finding.quote or ""
    return {
        text[:at] + quote + text[at + len(patch) :]
        for text in texts
        for at in range(len(text) + 1)
        if text.startswith(patch, at)
    }


def _parts(mention: Mention) -> tuple[str, int, str]:
    return mention.source, mention.line, mention.quote
