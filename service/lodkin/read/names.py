"""Labels as names that can be compared between datasets."""

import re
import unicodedata

from lodkin.read.labels import LONGEST_LABEL

_DATE_WORDS = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sept?(?:ember)?"
    "|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?|circa|about|before|after|early|mid|late|and|bce"
    "|century|centuries|probably|possibly"
)
#: Words that are short, hold a digit, or belong to a date.
_NO_WORDS = re.compile(rf"(?:(?:{_DATE_WORDS}|[a-z]{{1,2}}|[a-z]*+\d[a-z\d]*+)(?: |$))++")
_DIGIT = re.compile(r"\d")


class _Folding(dict[int, str]):
    """A table for `str.translate` that drops accents, and makes spaces of punctuation."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if "\u0300" <= character <= "\u036f":
            character = ""
        elif unicodedata.category(character)[0] not in "LMN":
            character = " "
        self[code] = character
        return character


_FOLDING = _Folding()


def name_of(label: str) -> str:
    """A label without case, accents and punctuation; empty if it is a number, a code or a date.

    A label with one comma is taken for an inverted heading.

    >>> name_of("Cézanne, Paul"), name_of("PAUL  CEZANNE"), name_of("Apollo 11")
    ('paul cezanne', 'paul cezanne', 'apollo 11')
    >>> [name_of(label) for label in ("37.2654", "P1999.12", "Jan. 4, 1987", "ca. 1850s", "?")]
    ['', '', '', '', '']
    """
    if len(label) > LONGEST_LABEL:
        return ""
    if label.count(",") == 1:
        last, _, first = label.partition(",")
        label = f"{first} {last}"
    name = " ".join(unicodedata.normalize("NFKD", label).casefold().translate(_FOLDING).split())
    return "" if len(name) < 2 or (_DIGIT.search(name) and _NO_WORDS.fullmatch(name)) else name
