"""The datasets that an HTML page describes in JSON-LD. A page is never taken for data."""

import dataclasses
import json
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from urllib.parse import urljoin

from msgspec.structs import replace

from lodkin.errors import Reason, SourceError
from lodkin.read.documents import open_document
from lodkin.read.files import DumpFile, ReadError
from lodkin.read.html import parse_page
from lodkin.settings import Settings
from lodkin.values.visit import Findings


def read_page(
    file: DumpFile, settings: Settings, describe: Callable[[DumpFile], Findings]
) -> Findings:
    """What `describe` finds in the page's scripts; `SourceError` if that is no dataset."""
    with open_document(file, settings) as stream:
        content = stream.read((limit := settings.max_json_ld_bytes) + 1)
    if len(content) > limit:
        raise ReadError(Reason.TOO_LARGE, file.name, f"exceeds max_json_ld_bytes ({limit})")
    page, findings = parse_page(content), Findings()
    faults = [ReadError(Reason.MALFORMED, file.name, cause, stops=False) for cause in page.faults]
    base, following = file.base_iri, []
    with suppress(ValueError):
        base = urljoin(base, page.base) if page.base else base
        following = [urljoin(base, page.next_page)] if page.next_page else []
    if page.scripts:
        with tempfile.TemporaryDirectory(prefix="lodkin-") as folder:
            path = Path(folder, "scripts")
            path.write_text(json.dumps(page.scripts), encoding="ascii")
            try:
                findings = describe(dataclasses.replace(file, path=path, base_iri=base))
            except SourceError as fault:
                if fault.reason is not Reason.NOT_RDF:
                    raise
    if not findings.listings:
        raise (
            faults[0]
            if faults
            else ReadError(Reason.NOT_RDF, file.name, "not RDF but an HTML page")
        )
    return replace(
        findings,
        next_pages=findings.next_pages or tuple(following),
        problems=findings.problems + tuple(fault.problem for fault in faults),
        is_web_page=True,
        is_unclosed=not page.has_end_tag,
    )
