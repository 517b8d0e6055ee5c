import shutil

import pytest

from lodkin import api
from lodkin.bundled import EXAMPLE
from lodkin.index import possible_links
from lodkin.ranking.links.linkable import Linker
from lodkin.values.base import no_progress


@pytest.fixture
def matched(monkeypatch):
    """The positions of the datasets that are matched in this process, pair by pair."""
    seen, both_ways = [], Linker.both_ways
    monkeypatch.setattr(
        Linker, "both_ways", lambda self, *job: seen.append(job) or both_ways(self, *job)
    )
    return seen


def as_bytes(arrays, names):
    return {name: arrays[name].tobytes() for name in names}


def test_workers_count_what_one_process_does(example_store, monkeypatch, matched):
    model = api.open_index(example_store).model
    monkeypatch.setattr(possible_links, "BATCH_PAIRS", 3)
    arrays = possible_links.possible_links(model.folder, None, 2, no_progress)
    assert as_bytes(arrays, arrays) == as_bytes(model.arrays, arrays)
    assert b"aspirin" in arrays["possible_links_bytes"].tobytes().lower()
    assert not matched


def test_only_a_dataset_whose_names_have_changed_is_matched_again(tmp_path, matched):
    names = ("medicines.ttl", "side-effects.nt.gz", "clinical-trials.jsonld")
    dumps = [shutil.copy(EXAMPLE / "dumps" / name, tmp_path) for name in names]
    settings = api.Settings(store=tmp_path / "store", follow=False, embeddings=False, workers=1)
    api.crawl(dumps, settings)
    assert len(matched) == 3

    matched.clear()
    changed = tmp_path / "medicines.ttl"
    changed.write_text(changed.read_text().replace('"aspirin"', '"withdrawn"'))
    api.crawl(dumps, settings)
    model = api.open_index(settings.store).model
    assert [model.slugs.index("medicines") in job for job in matched] == [True, True]
    anew = possible_links.possible_links(model.folder, None, 1, no_progress)
    assert as_bytes(anew, anew) == as_bytes(model.arrays, anew)
