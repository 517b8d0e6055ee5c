"""What a dataset suits, judged from its own results in the tasks. No verdict is stored."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from math import hypot

from lodkin.values.base import Value
from lodkin.values.cocoe import Cocoe
from lodkin.values.estimate import Estimate
from lodkin.values.tasks import FEWEST_FACTS, TASK_METRICS, Tasks


class Suitability(StrEnum):
    """A use, as the vocabulary labels it."""

    KNOWLEDGE_DISCOVERY = "knowledge discovery"
    FOCUSED_DISCOVERY = "discovery in a focused domain"
    BROWSING = "browsing"
    FOCUSED_BROWSING = "focused browsing"
    SERENDIPITOUS_BROWSING = "serendipitous browsing"
    LOOK_UPS = "look-ups"
    ANNOTATION = "annotation"
    CORE_ANNOTATION = "annotating core entities"
    VARIED_ANNOTATION = "annotating varied entities"
    JOINING = "joining datasets"


class Outcome(StrEnum):
    """Whether a dataset suits a use."""

    SUITED = "suited"
    UNSUITED = "unsuited"
    UNDECIDED = "undecided"


#: The uses that have a task: the field of `Tasks` that scores each, and the score that it takes.
TASKS = {
    Suitability.KNOWLEDGE_DISCOVERY: ("discovery_gain", 0.15),
    Suitability.BROWSING: ("browsing_reach", 0.25),
    Suitability.LOOK_UPS: ("look_up_yield", 0.5),
    Suitability.ANNOTATION: ("annotation_yield", 0.5),
    Suitability.JOINING: ("join_yield", 0.5),
}
#: The coherence from which trails are focused, and annotated things are of one domain's core.
_FOCUSED_TRAILS = 0.4
_CORE_ENTITIES = 1 / 3
#: The least that a verdict may rest on.
_FEWEST_THINGS = 10
_FEWEST_FACTS_IN_ALL = 20
_FEWEST_LINKS = 100
_MANY_LINKS = 1000
_NAMED_SHARE = 0.25
_HARDLY_ANY = 0.01


class Verdict(Value, frozen=True):
    """Whether a dataset suits a use, and why."""

    use: Suitability
    outcome: Outcome
    #: One or two plain sentences.
    reason: str
    #: The result of the use's task, if the verdict rests on it.
    score: Estimate | None = None
    #: The narrower use that a suited dataset also suits, such as focused browsing.
    kind: Suitability | None = None


def verdicts(cocoe: Cocoe) -> tuple[Verdict, ...]:
    """A verdict on each use that has a task. They depend on no other dataset."""
    tasks = cocoe.tasks
    if tasks is None:
        return _all(Outcome.UNDECIDED, "An earlier release measured it. The next crawl will tell.")
    if tasks.is_linkset:
        what = "The sample of it" if cocoe.sampled else "It"
        reason = f"{what} only links resources that other datasets describe."
        joining = Verdict(Suitability.JOINING, Outcome.SUITED, reason, tasks.join_yield)
        return (
            *_all(Outcome.UNDECIDED if cocoe.sampled else Outcome.UNSUITED, reason)[:-1],
            joining,
        )
    if tasks.things < _FEWEST_THINGS and tasks.facts < _FEWEST_FACTS_IN_ALL:
        return _all(Outcome.UNDECIDED, "It has too little data to tell.")
    judge = _Judge(tasks, cocoe.sampled)
    return (
        judge.discovery(),
        judge.browsing(),
        judge.look_ups(),
        judge.annotation(),
        judge.joining(),
    )


def suited_uses(cocoe: Cocoe) -> tuple[Suitability, ...]:
    """The uses that a dataset suits, broad and narrow."""
    suited = (each for each in verdicts(cocoe) if each.outcome is Outcome.SUITED)
    return tuple(use for each in suited for use in (each.use, each.kind) if use)


def _all(outcome: Outcome, reason: str) -> tuple[Verdict, ...]:
    return tuple(Verdict(use, outcome, reason) for use in TASKS)


@dataclass(frozen=True)
class _Judge:
    tasks: Tasks
    sampled: bool

    def discovery(self) -> Verdict:
        use, tasks = Suitability.KNOWLEDGE_DISCOVERY, self.tasks
        paths, popularity, links = (
            tasks.path_recovery,
            tasks.popularity_recovery,
            tasks.testable_links,
        )
        # Two links for each thing in a small dataset, and one for every two in a large one.
        needed = max(_FEWEST_LINKS, min(2 * tasks.things, _MANY_LINKS), tasks.things // 2)
        if not (paths and popularity) or links < needed:
            if 2 * tasks.rows > tasks.things:
                table = "It is a table or a data cube, whose rows only share their dimensions."
                return Verdict(use, Outcome.UNSUITED, table)
            few = f"Only {links:,} of its links" if links > 1 else "No link"
            found = f"{few} could be found again by paths."
            return self._fails(use, f"{found} It takes {needed:,} such links.")
        is_focused = _at_least(tasks.trail_coherence, _FOCUSED_TRAILS)
        return self._scored(
            use,
            f"Paths recover {_tenths(paths)} hidden links:"
            f" {100 * (paths.value - popularity.value):.0f} points more than popularity alone.",
            f"Paths recover {paths.value:.0%} of hidden links, and popularity alone"
            f" {popularity.value:.0%}. It takes a lead of {TASKS[use][1] * 100:.0f} points.",
            Suitability.FOCUSED_DISCOVERY if is_focused else None,
        )

    def browsing(self) -> Verdict:
        use, coherence = Suitability.BROWSING, self.tasks.trail_coherence
        is_focused = _at_least(coherence, _FOCUSED_TRAILS)
        trails = f" Trails {'stay near' if is_focused else 'lead far from'} where they start."
        if lacking := self._without_names(use):
            return lacking
        if not _at_least(reach := self.tasks.browsing_reach, _HARDLY_ANY):
            reason = "Links between its named things soon end, or lead only through hubs."
            return self._fails(use, reason, reach)
        return self._by_share(
            use,
            "A reader can keep following links, avoiding hubs, from {} named things.",
            trails,
            Suitability.FOCUSED_BROWSING if is_focused else Suitability.SERENDIPITOUS_BROWSING,
        )

    def look_ups(self) -> Verdict:
        use = Suitability.LOOK_UPS
        enough = f"{FEWEST_FACTS} or more facts, and a name or a value"
        if (known := self.tasks.known_things) < _FEWEST_THINGS:
            few = f"Fewer than {_FEWEST_THINGS} things have" if known else "No thing has"
            return self._fails(use, f"{few} {enough}, within two steps.")
        return self._by_share(
            use, f"{{}} facts lie within two steps of a thing that has {FEWEST_FACTS} or more."
        )

    def annotation(self) -> Verdict:
        use = Suitability.ANNOTATION
        is_core = _at_least(self.tasks.entity_coherence, _CORE_ENTITIES)
        return self._without_names(use) or self._by_share(
            use,
            "{} named things have a name of their own, and context to confirm it.",
            " They are of a few kinds." if is_core else " They are of many kinds.",
            Suitability.CORE_ANNOTATION if is_core else Suitability.VARIED_ANNOTATION,
        )

    def joining(self) -> Verdict:
        use = Suitability.JOINING
        return self._few_things(use) or self._by_share(
            use, "{} things are equated with a resource outside it."
        )

    def _few_things(self, use: Suitability) -> Verdict | None:
        if self.tasks.things >= _FEWEST_THINGS:
            return None
        return self._fails(use, f"It describes fewer than {_FEWEST_THINGS} things that have IRIs.")

    def _without_names(self, use: Suitability) -> Verdict | None:
        named, things = self.tasks.named_things, self.tasks.things
        if named >= max(_FEWEST_THINGS, _NAMED_SHARE * things):
            return None
        some = f"only {named:,} {'has' if named == 1 else 'have'}" if named else "none has"
        reason = f"Of its {things:,} things, {some} a name to read."
        return self._few_things(use) or Verdict(use, Outcome.UNSUITED, reason)

    def _by_share(
        self, use: Suitability, sentence: str, more: str = "", kind: Suitability | None = None
    ) -> Verdict:
        """The verdict by a score that is a share, for which `sentence` has a gap."""
        score, bar = getattr(self.tasks, TASKS[use][0]), TASKS[use][1]
        short = sentence.format(_tenths(score, "its"))
        if score.value >= _HARDLY_ANY:
            # Rounded down, so that it never reads as the share that it falls short of.
            short = (
                sentence.format(f"only {int(100 * score.value)}% of its") + f" It takes {bar:.0%}."
            )
        return self._scored(use, sentence.format(_tenths(score, "its")) + more, short, kind)

    def _scored(self, use: Suitability, met: str, short: str, kind: Suitability | None) -> Verdict:
        score, bar = getattr(self.tasks, TASKS[use][0]), TASKS[use][1]
        if self.sampled and abs(score.value - bar) < 2 * score.error:
            reason = f"Too close to call on a sample: {_figure(use, score)} ± {score.error:.2f},"
            reason += f" where it takes {bar}."
            return Verdict(use, Outcome.UNDECIDED, reason, score)
        if score.value < bar:
            return self._fails(use, short, score)
        reason = _sentence(met) + (" This is from a sample." if self.sampled else "")
        return Verdict(use, Outcome.SUITED, reason, score, kind)

    def _fails(self, use: Suitability, reason: str, score: Estimate | None = None) -> Verdict:
        reason = _sentence(reason)
        if self.sampled and use in (Suitability.KNOWLEDGE_DISCOVERY, Suitability.BROWSING):
            reason += " But this is from a sample, which cuts paths."
            return Verdict(use, Outcome.UNDECIDED, reason, score)
        reason += " This is from a sample." if self.sampled else ""
        return Verdict(use, Outcome.UNSUITED, reason, score)


class Preference(Value, frozen=True):
    """Which of some datasets suit a use best."""

    best: tuple[str, ...]
    summary: str


def prefer(by_name: Mapping[str, Verdict]) -> Preference:
    """Compare verdicts on one use. Scores tie within two standard errors, or one point."""
    suited = {
        name: each.score
        for name, each in by_name.items()
        if each.outcome is Outcome.SUITED and each.score
    }
    ranked = sorted(suited, key=lambda name: -suited[name].value)
    best = [name for name in ranked if _are_tied(suited[name], suited[ranked[0]])]
    undecided = [name for name, each in by_name.items() if each.outcome is Outcome.UNDECIDED]
    if not best:
        summary = f"No dataset here {'is known to suit' if undecided else 'suits'} it."
    elif len(suited) == 1:
        summary = f"Only {best[0]} {'is known to suit' if undecided else 'suits'} it."
    else:
        verb = "suits it best" if len(best) == 1 else "suit it equally well"
        summary = f"{_listed(best)} {verb}: {_figure(by_name[best[0]].use, suited[best[0]])}"
        for second in ranked[len(best) :][:1] if ranked[: len(best)] == best else ():
            summary += f", against {suited[second].value:.2f} for {second}"
        summary += "."
    return Preference(tuple(best), summary)


def _are_tied(one: Estimate, other: Estimate) -> bool:
    return abs(one.value - other.value) <= max(2 * hypot(one.error, other.error), 0.01)


def _at_least(estimate: Estimate | None, bar: float) -> bool:
    return estimate is not None and estimate.value >= bar


def _figure(use: Suitability, score: Estimate) -> str:
    return f"{TASK_METRICS[TASKS[use][0]]} {score.value:.2f}"


def _tenths(share: Estimate, whose: str = "") -> str:
    """A share in words, to go before a plural noun; with "of" and `whose`, if that is given.

    >>> [_tenths(Estimate(value, 0), "its") for value in (0, 0.02, 0.61, 0.97, 1)]
    ['no', 'hardly any of its', '6 in 10', 'nearly all of its', 'all of its']
    """
    tenths = round(10 * share.value)
    if 0 < tenths < 10:
        return f"{tenths} in 10"
    if not share.value:
        return "no"
    words = "all" if share.value == 1 else "nearly all" if tenths else "hardly any"
    return f"{words} of {whose}" if whose else words


def _sentence(text: str) -> str:
    return text[0].upper() + text[1:]


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
