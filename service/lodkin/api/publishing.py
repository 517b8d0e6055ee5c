"""From crawl records to a live snapshot."""

import logging
import shutil
from datetime import UTC, datetime

import msgspec
from msgspec.structs import replace

from lodkin.api.model import Model
from lodkin.api.modelling import build_model, input_digest
from lodkin.api.privacy import hide_private
from lodkin.api.roster import Roster
from lodkin.api.statements import snapshot_statements
from lodkin.errors import LodkinError
from lodkin.settings import Settings
from lodkin.store.base_url import checked_base_url, remember_base_url, remembered_base_url
from lodkin.store.minting import mint
from lodkin.store.records import locked, open_records
from lodkin.store.snapshots import Snapshot, live_manifest, new_snapshot, open_snapshot
from lodkin.store.statements import write_statements
from lodkin.values.base import Progress, no_progress
from lodkin.values.manifest import Manifest

logger = logging.getLogger(__name__)


def publish(settings: Settings | None = None, *, progress: Progress = no_progress) -> Manifest:
    """Build a snapshot from the store's crawl records and make it live, with no crawl.

    The live snapshot's model is reused if it was made from the same datasets and settings.
    If anything fails, the live snapshot stays as it was.
    """
    settings = settings or Settings()
    store = settings.store
    base_url = checked_base_url(settings.base_url or remembered_base_url(store))
    with open_records(store) as records, locked(store):
        hide_private(records, settings)
        roster, earlier = Roster(records), live_manifest(store)
        earlier_models = {earlier.topic_model, *earlier.retired_models} if earlier else set()
        published_at = datetime.now(UTC)
        with new_snapshot(store) as draft:
            model = _model(roster, draft, settings, progress)
            write_statements(
                draft, snapshot_statements(roster, model, published_at, settings, progress)
            )
            progress("Indexing", 0, None)
            topic_model = model.topics.header.digest
            manifest = Manifest(
                base_url=base_url,
                published_at=published_at,
                datasets=len(model.slugs),
                triples=mint(draft, base_url),
                moved=roster.moved,
                gone=tuple(roster.gone),
                topic_model=topic_model,
                retired_models=tuple(sorted(filter(None, earlier_models - {topic_model}))),
            )
            draft.manifest_file.write_bytes(msgspec.json.encode(manifest))
        remember_base_url(store, base_url)
    return manifest


def rebase(settings: Settings, base_url: str) -> Manifest:
    """Mint the live snapshot's RDF again under `base_url`, with no crawl and no training."""
    store, base_url = settings.store, checked_base_url(base_url)
    manifest = open_snapshot(store).manifest
    if manifest.base_url == base_url:
        return manifest
    with locked(store):
        logger.info("Minting the IRIs again under %s", base_url)
        live = open_snapshot(store)
        with new_snapshot(store) as draft:
            shutil.copytree(live.model_folder, draft.model_folder, dirs_exist_ok=True)
            shutil.copyfile(live.statements_file, draft.statements_file)
            shutil.copyfile(live.places_file, draft.places_file)
            manifest = replace(live.manifest, base_url=base_url, triples=mint(draft, base_url))
            draft.manifest_file.write_bytes(msgspec.json.encode(manifest))
        remember_base_url(store, base_url)
    return manifest


def _live_model(settings: Settings) -> Model | None:
    """`None` if there is none or it is damaged: publishing is the cure for both."""
    try:
        return Model(open_snapshot(settings.store).model_folder, settings)
    except (LodkinError, OSError):
        return None


def _model(roster: Roster, draft: Snapshot, settings: Settings, progress: Progress) -> Model:
    live = _live_model(settings)
    if live and live.digest == input_digest(roster, settings):
        shutil.copytree(live.folder, draft.model_folder, dirs_exist_ok=True)
        return Model(draft.model_folder, settings)
    topics = live.topics if live else None
    return build_model(roster, settings, draft.model_folder, progress, topics)
