"""One job: visit a target, and say what to remember of it."""

import logging
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from msgspec.structs import asdict, replace

from lodkin.crawl.extract.analysis import Analysis, Compute, in_place, is_cut_off
from lodkin.crawl.extract.leads import leads_of, listings_of
from lodkin.crawl.extract.reader import Reader, reader
from lodkin.crawl.extract.unions import Member, measure_union
from lodkin.crawl.locations import files_in, is_folder, name_of
from lodkin.crawl.net.policy import Policy
from lodkin.crawl.net.urls import host_of, is_url, secret_parameters
from lodkin.crawl.redaction import masked
from lodkin.errors import Reason, SourceError
from lodkin.processes import WorkerDiedError
from lodkin.settings import Settings
from lodkin.settings.field import values_of
from lodkin.settings.read import ReadSettings
from lodkin.values.dataset import Dataset
from lodkin.values.description import Description
from lodkin.values.record import Failure
from lodkin.values.visit import (
    Findings,
    Listing,
    Role,
    SourceKind,
    Validator,
    Visit,
    VisitTarget,
    digests,
)

logger = logging.getLogger(__name__)

#: Goes up when a release reads the same file differently, so that it is read again.
_REVISION = 2
#: Faults of the content, which stay for as long as it does.
_LASTING = (Reason.NOT_RDF, Reason.MALFORMED)


@dataclass(frozen=True, kw_only=True)
class Job:
    """A target to visit, with its network policy and its last visit."""

    target: VisitTarget
    policy: Policy
    earlier: Visit | None
    source: str | None = None
    read_as: SourceKind = "auto"
    #: For a union.
    members: tuple[Member, ...] = ()

    @property
    def locations(self) -> list[str]:
        targets = [member.target for member in self.members] or [self.target]
        return [location for target in targets for location in target.locations]

    @property
    def hosts(self) -> frozenset[str]:
        return frozenset(filter(None, map(host_of, self.locations)))


@dataclass(frozen=True)
class VisitOutcome:
    """What a job gives back: the visit to store, and any new data."""

    visit: Visit
    #: What was found, if it is new.
    data: Dataset | None = None
    #: For the URLs that the visit's listings and leads name.
    policy: Policy | None = None


def result_settings(settings: Settings) -> dict[str, str]:
    """The settings that results depend on, by name."""
    values = values_of(settings, ReadSettings) | asdict(settings.cocoe_method)
    values["cocoe_revision"] = values.pop("revision")
    values |= {
        "cocoe_max_triples": settings.cocoe_max_triples,
        "sample_triples": settings.sample_triples,
        "read_revision": _REVISION,
    }
    return {
        name: ",".join(map(str, value)) if isinstance(value, tuple) else str(value)
        for name, value in values.items()
    }


def holds_under(visit: Visit, settings: Settings) -> bool:
    """Whether a visit's findings are what these settings would give for the same content."""
    if visit.result is None and not visit.failure and not visit.problems:
        return visit.settings == _catalogue_settings(settings)
    # A limit on time or size that was not reached has no effect.
    spare = () if visit.failure or visit.problems else ("max_read_seconds", "max_unpacked_bytes")
    return all(
        visit.settings.get(name) == value
        for name, value in result_settings(settings).items()
        if name not in spare
    )


def run(
    job: Job, settings: Settings, compute: Compute = in_place, scratch: Path | None = None
) -> VisitOutcome:
    """Visit a job's target. If that fails, the outcome keeps what the last good visit found."""
    visit = replace(_last(job), source=job.source, visited_at=datetime.now(UTC))
    last, reading = visit, None
    if job.read_as != visit.read_as:  # What it gave as another kind of thing is no guide.
        visit = Visit(
            target=job.target, source=job.source, read_as=job.read_as, visited_at=visit.visited_at
        )
    try:
        if job.members:
            data = measure_union(job.members, settings, compute, scratch)
            validators = {member.slug: member.validator for member in job.members}
            return _succeeded(visit, Findings(data=data), validators, settings)
        if job.target.role is Role.SOURCE and is_folder(job.target.location):
            return _folder(visit)
        analysis = Analysis(sketch=True, cocoe=True)
        with reader(settings, job.policy, analysis, compute, scratch) as reading:
            known = visit.validators if holds_under(visit, settings) else {}
            is_endpoint = visit.is_endpoint if visit.read_at else None
            findings = reading.read(job.target, known, is_endpoint=is_endpoint, read_as=job.read_as)
        if findings is None:
            failure = visit.failure if _is_lasting(visit.failure) else None
            visit = replace(visit, failure=failure, validators=reading.validators)
            return VisitOutcome(visit, policy=reading.policy)
        visit = replace(visit, is_endpoint=reading.is_endpoint)
        outcome = _succeeded(visit, findings, reading.validators, settings)
        return VisitOutcome(outcome.visit, outcome.data, reading.policy)
    except Exception as error:
        if last.read_at and last is not visit:
            return VisitOutcome(
                replace(last, failure=_failure_of(error, job.target), validators={})
            )
        return _failed(visit, _failure_of(error, job.target), reading, settings)


def crashed(job: Job, error: BaseException) -> VisitOutcome:
    """The outcome of a job that did not come back."""
    visit = replace(_last(job), source=job.source, visited_at=datetime.now(UTC))
    return VisitOutcome(replace(visit, failure=_failure_of(error, job.target), validators={}))


def _failure_of(error: BaseException, target: VisitTarget) -> Failure:
    if isinstance(error, SourceError):
        return Failure(error.reason, error.message)
    name = name_of(target.location)
    if isinstance(error, WorkerDiedError):
        return Failure(Reason.CRASHED, f"{name}: {error}")
    if isinstance(error, MemoryError):
        return Failure(Reason.CRASHED, f"{name}: out of memory")
    # The error's own words may hold a local path, so they are not published.
    secrets = {pair for url in target.locations if is_url(url) for pair in secret_parameters(url)}
    logger.warning("%s: %s", name, masked(Failure(Reason.CRASHED, repr(error)), secrets).message)
    return Failure(Reason.CRASHED, f"{name}: reading ended in {type(error).__name__}")


def _last(job: Job) -> Visit:
    return job.earlier or Visit(target=job.target, visited_at=datetime.now(UTC))


def _catalogue_settings(settings: Settings) -> dict[str, str]:
    return {"read_revision": str(_REVISION), "split": " ".join(sorted(settings.split_names))}


def _is_lasting(failure: Failure | None) -> bool:
    return failure is not None and failure.reason in _LASTING


def _failed(
    visit: Visit, failure: Failure, reading: Reader | None, settings: Settings
) -> VisitOutcome:
    """Validators are kept only if it is certain what their content gives."""
    if _is_lasting(failure) and reading and reading.validators:
        visit = replace(visit, validators=reading.validators, settings=result_settings(settings))
    elif _is_lasting(failure) or _is_lasting(visit.failure):
        visit = replace(visit, validators={})
    return VisitOutcome(replace(visit, failure=failure))


def _folder(visit: Visit) -> VisitOutcome:
    try:
        files = files_in(Path(visit.target.location))
    except SourceError as error:
        if error.reason is not Reason.NOT_FOUND or not visit.read_at:
            raise
        files = []  # A folder that has been emptied has lost its datasets, like a catalogue.
    leads = tuple(VisitTarget(Role.FILE, (str(path),)) for path in files)
    now = visit.visited_at
    new = Visit(target=visit.target, source=visit.source, visited_at=now, read_at=now, leads=leads)
    return VisitOutcome(_with_dropped(replace(new, read_as=visit.read_as), visit))


def _succeeded(
    earlier: Visit, findings: Findings, validators: dict[str, Validator], settings: Settings
) -> VisitOutcome:
    target, data = earlier.target, findings.data
    _refuse_setback(earlier, findings)
    if any(problem.reason is Reason.TIMED_OUT for problem in findings.problems):
        validators = {}  # The same content may be read to its end on another day.
    is_upgrade = earlier.settings.get("read_revision") != str(_REVISION) and not earlier.failure
    is_same = bool(validators) and digests(validators) == digests(earlier.validators)
    visit = Visit(
        target=target,
        source=earlier.source,
        read_as=earlier.read_as,
        visited_at=earlier.visited_at,
        read_at=earlier.visited_at,
        same_as_read_at=earlier.read_at if is_upgrade and is_same else None,
        validators=validators,
        settings=result_settings(settings)
        if data or findings.problems
        else _catalogue_settings(settings),
        is_endpoint=earlier.is_endpoint,
        problems=findings.problems,
        is_unclosed=findings.is_unclosed,
        listings=listings_of(findings, target),
        leads=leads_of(findings, target),
        total_items=findings.total_items,
        description=data.description if data else Description(),
    )
    return VisitOutcome(_with_dropped(visit, earlier), data)


def _with_dropped(visit: Visit, earlier: Visit) -> Visit:
    """`visit` with the listings and leads that its document no longer has."""

    def identity(listing: Listing) -> object:
        said = listing.description
        return said.iris, said.dumps, said.title, listing.is_bare

    former = {identity(old): old for old in earlier.dropped + earlier.listings if not old.mentioned}
    kept = {identity(new) for new in visit.listings if not new.mentioned} if former else set()
    leads = {*earlier.dropped_leads, *earlier.leads}.difference(visit.leads)
    dropped = tuple(old for key, old in former.items() if key not in kept)
    return replace(
        visit,
        dropped=dropped,
        dropped_leads=tuple(sorted(leads)),
        flaws_before_damage=_flaws_before_damage(visit, earlier, bool(dropped or leads)),
        hold=earlier.hold,
    )


def _flaws_before_damage(visit: Visit, earlier: Visit, has_dropped: bool) -> tuple[str, ...] | None:
    """A cut or a new flaw may explain what a document has dropped. An old flaw does not."""
    before = earlier.flaws_before_damage
    if before is None:
        if not has_dropped:
            return None
        before = earlier.flaws
    return before if is_cut_off(visit.problems) or Counter(visit.flaws) - Counter(before) else None


def _refuse_setback(earlier: Visit, findings: Findings) -> None:
    """Whole results are not given up for those of a read that was cut off."""
    cut = next((problem for problem in findings.problems if problem.stops), None)
    if cut and earlier.read_at and not is_cut_off(earlier.problems):
        raise SourceError(cut.reason, f"{cut.where}: {cut.message}")
    was_catalogue = earlier.listings and earlier.result is None
    if was_catalogue and findings.data and findings.data.description == Description():
        name = name_of(earlier.target.location)
        raise SourceError(Reason.MALFORMED, f"{name}: was a catalogue, and now describes nothing")
