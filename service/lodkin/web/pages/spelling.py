"""How figures, names and addresses are written on a page. Each is a template filter."""

import re
from datetime import datetime
from urllib.parse import unquote

from flask import request

from lodkin import namespaces
from lodkin.namespaces import LK, LOCAL_BASE, split_iri
from lodkin.web.edition import edition

_FRILLS = re.compile(r"^(https?://(www\.)?|mailto:)|[/#]$")
_FOLLOWABLE = re.compile(r"(https?|ftp)://[^/]|mailto:", re.IGNORECASE)
_MARKDOWN = re.compile(r"^(?:#+ .{0,30}$|[#>]+ )|\[([^][]+)\]\(https?:[^()]+\)", re.MULTILINE)
_LICENCES = {
    r"creativecommons\.org/publicdomain/zero|/cc-zero": "CC0",
    r"creativecommons\.org/publicdomain/mark": "Public domain",
    r"(?:creativecommons\.org/licenses/|/cc-)((?:by|nc)[a-z-]*)(?:/(\d\.\d))?": "CC {} {}",
    r"(?:opendatacommons\.org/licenses/|/odc-)odbl": "ODbL",
    r"(?:opendatacommons\.org/licenses/|/odc-)(pddl|by)": "ODC {}",
    r"/licenses?/notspecified": "Not stated",
    r"/open-government-licence": "Open Government Licence",
}


def number(value: float | None) -> str:
    """A count in full, a measure to three significant digits, and a dash for the unknown.

    >>> [number(value) for value in (72445, 0.37012, 1234.56, 0, None)]
    ['72,445', '0.37', '1,235', '0', '–']
    """
    if value is None:
        return "–"
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def rough(count: int) -> str:
    """A count at a glance.

    >>> [rough(count) for count in (72445, 1_250_001, 999_999_999, 9_500_000_000)]
    ['72,445', '1.25 million', '1 billion', '9.5 billion']
    """
    rounded = float(f"{count:.3g}")
    for size, name in ((1e12, "trillion"), (1e9, "billion"), (1e6, "million")):
        if rounded >= size:
            return f"{rounded / size:g} {name}"
    return f"{count:,}"


def counted(count: int, noun: str, plural: str = "") -> str:
    """A count with its noun.

    >>> counted(1, "class", "classes"), counted(2000, "dataset")
    ('1 class', '2,000 datasets')
    """
    return f"{rough(count)} {noun if count == 1 else plural or noun + 's'}"


def percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def opening(text: str, length: int) -> str:
    r"""The start of a description, without the headings, quote marks and link targets of Markdown.

    >>> opening("### About\n> [Birds](http://example.org/) of the\n> northern coast.", 15)
    'Birds of the…'
    """
    prose = " ".join(_MARKDOWN.sub(r"\1", text[: 4 * length]).split()) or text.strip()
    return prose if len(prose) <= length else prose[:length].rsplit(" ", 1)[0].rstrip(".,;") + "…"


def day(moment: datetime | None) -> str:
    return f"{moment.day} {moment:%b %Y}" if moment else "–"


def prefixed(iri: object) -> str | None:
    return namespaces.prefixed(str(iri))


def short(iri: object) -> str:
    """A term's prefixed name if it has a known one, else its local name.

    >>> short("http://www.w3.org/2002/07/owl#sameAs"), short("http://example.org/a%20b")
    ('owl:sameAs', 'a b')
    """
    return prefixed(iri) or unquote(split_iri(str(iri))[1]) or bare(iri)


def vocabulary(iri: object) -> str:
    """Where a term is from, unless its prefixed name says so.

    >>> vocabulary("http://example.org/terms/Bird")
    'example.org/terms'
    """
    return "" if prefixed(iri) else bare(split_iri(str(iri))[0])


def bare(iri: object) -> str:
    """An address without what all addresses have.

    >>> bare("https://www.example.org/data/")
    'example.org/data'
    """
    return _FRILLS.sub("", str(iri))


def licence(iri: object) -> str:
    """The usual name of a licence, which its many addresses share.

    >>> licence("http://creativecommons.org/licenses/by-sa/3.0/de/"), licence("http://example.org/x")
    ('CC BY-SA 3.0', 'example.org/x')
    """
    for pattern, name in _LICENCES.items():
        if found := re.search(pattern, str(iri)):
            return name.format(*map(str.upper, found.groups(""))).strip()
    return bare(iri)


def cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def followable(iri: object) -> bool:
    """Whether a crawled IRI may become a link. `javascript:`, `data:` and the like stay text."""
    return bool(_FOLLOWABLE.match(str(iri))) and not str(iri).startswith(LOCAL_BASE)


def path(resource: object) -> str:
    """Where one of our resources lies under the base URL."""
    return str(resource).removeprefix(edition().base_url)


def page(resource: object) -> str:
    """The page of one of our datasets, topics or terms, by whichever host the reader came."""
    iri = str(resource)
    if iri.startswith(LK):
        return f"{request.script_root}/vocab#{iri.removeprefix(LK)}"
    return f"{request.script_root}/{path(iri)}.html"


def slug(dataset: object) -> str:
    return str(dataset).rpartition("/")[2]


def is_dataset(resource: object) -> bool:
    """Whether it has a page here, unlike a namespace or a dataset outside the catalogue."""
    return re.fullmatch(r"dataset/[^/#.?]+", path(resource)) is not None


FILTERS = (
    *(number, rough, counted, percent, opening, cut, day),
    *(prefixed, short, vocabulary, bare, licence, path, page, slug, is_dataset),
)
