"""The JSON-LD that an HTML page embeds."""

import html
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

_TAG = re.compile(r"<!--|<(script|link|base)\b([^<>]*)>", re.IGNORECASE)
_SCRIPT_END = re.compile(r"</script|\Z", re.IGNORECASE)
_END_TAG = re.compile(rb"</html", re.IGNORECASE)
_COMMENT_END = re.compile(r"-->|\Z")
_ATTRIBUTE = re.compile(r"""(?<![\w-])([\w-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S++))""")
_CHARSET = re.compile(rb"""charset\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_ABOUT_DATA = re.compile(r"Dataset|DataCatalog|dcat")


@dataclass
class EmbeddedJsonLd:
    """The JSON-LD scripts of an HTML page, with its base and its link to a next page."""

    #: The JSON of each script that may bear on a dataset.
    scripts: list[Any] = field(default_factory=list)
    #: What is wrong with those that are about a dataset, and are no JSON.
    faults: list[str] = field(default_factory=list)
    #: As the page gives them, perhaps relative.
    base: str = ""
    next_page: str | None = None
    has_end_tag: bool = False


def parse_page(content: bytes) -> EmbeddedJsonLd:
    """The scripts of type `application/ld+json`, and the page's base and successor.

    >>> parse_page(b'<script type=application/ld+json>{"@type": "Dataset"}</script>').scripts
    [{'@type': 'Dataset'}]
    """
    page = EmbeddedJsonLd(has_end_tag=bool(_END_TAG.search(content)))
    for name, attributes, body in _elements(_decoded(content)):
        if name == "base":
            page.base = page.base or attributes.get("href", "")
        elif name == "link" and "next" in attributes.get("rel", "").lower().split():
            page.next_page = attributes.get("href")
        elif name == "script" and "application/ld+json" in attributes.get("type", "").lower():
            is_about_data = bool(_ABOUT_DATA.search(body))
            # Sites wrap it in comments or CDATA, and leave line breaks raw in its strings.
            text = re.sub(r"^\W{0,9}(?:<!--|<!\[CDATA\[)[^{\[]*", "", body.strip())
            try:
                if is_about_data or "schema.org" in body:
                    page.scripts.append(json.JSONDecoder(strict=False).raw_decode(text)[0])
            except (ValueError, RecursionError) as error:
                page.faults += [f"a script is not valid JSON: {error}"] * is_about_data
    return page


def _elements(text: str) -> Iterator[tuple[str, dict[str, str], str]]:
    """In linear time whatever the text, which `html.parser` does not promise in every version."""
    position = 0
    while tag := _TAG.search(text, position):
        name, position = (tag[1] or "").lower(), tag.end()
        if name in ("", "script"):
            end = (_SCRIPT_END if name else _COMMENT_END).search(text, position)
            position = end.start() if end else len(text)
        attributes = {
            key.lower(): html.unescape("".join(values))
            for key, *values in _ATTRIBUTE.findall(tag[2] or "")
        }
        yield name, attributes, text[tag.end() : position]


def _decoded(content: bytes) -> str:
    """UTF-8 if it is that, or else what the page declares, or else what browsers assume."""
    declared = _CHARSET.search(content, 0, 4096)
    for encoding in ("utf-8", declared[1].decode() if declared else "cp1252"):
        try:
            return content.decode(encoding)
        except (LookupError, ValueError):
            continue
    return content.decode("cp1252", errors="replace")
