"""A publisher's description, which may be plain text, Markdown or HTML, as clean and safe text.

HTML is first rewritten as Markdown, which is then parsed with raw HTML and images turned off.
So nothing of a publisher's markup reaches a page: only the parser's own elements do.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from lodkin.ranking.text import HTML_TAG

#: How much of a description a page shows. The RDF has all of it.
MAX_CHARACTERS = 20_000

_FLAGS = re.IGNORECASE | re.MULTILINE | re.DOTALL | re.VERBOSE
_TAG = re.compile(HTML_TAG, _FLAGS)
_UNSEEN = re.compile(r"<(script|style)\b[^<>]*+>[^<]*+</\1\s*>", _FLAGS)
_ANCHOR = re.compile(
    r"""<a\s[^<>]*?href=["'](https?:[^"'\s<>]++)["'][^<>]*+>([^<]++)</a>""", _FLAGS
)
_BREAKS = {
    **dict.fromkeys(("p", "div", "ul", "ol", "dl", "table", "blockquote", "pre", "hr"), "\n\n"),
    **dict.fromkeys(("br", "tr", "dt", "dd"), "\n"),
    **dict.fromkeys(("td", "th"), " "),
}
#: Signs that Markdown would swallow, where they are meant as they stand.
_LITERAL = re.compile(
    r"""
      ^[ ]*+ (?: \#(?=[ ]+(?-i:[a-z])|[ ]+of\b) | >(?=[ ]*[=\d]) )  # "# of deaths", "> 5000"
    | (?<=[^\W_])\*(?=[^\W_])                                      # "2*3"
    """,
    _FLAGS,
)
#: Headings that say nothing in an excerpt.
_IDLE = "(?:about|description|overview|summary|abstract|introduction)"
_IDLE_HEADING = re.compile(rf"{_IDLE}\W*", _FLAGS)
#: Many catalogues have lost the line breaks. These put back what can be told of them.
_LOST_BREAKS = {
    re.compile(rf"(?:^|\ )\#{{2,6}}\ (?:{_IDLE}\ (?=(?-i:[^a-z])))?", _FLAGS): "\n\n",
    re.compile(r"(?:(?<=[:.])|^) ?>+(?: >)* (?=[^\W\d])| > >(?=\s)| >+(?=\s\* )"): "\n\n",
    re.compile(r"(?<=[:.,;)]) \* (?=\D)"): "\n* ",
}
#: One or two such stars may be products, but more are a list.
_LOST_BULLET, _FEWEST_BULLETS = re.compile(r"(?<=\S\S) \* (?=\S\S|\d \w\w)"), 3
#: Links that a page does not follow, which the parser would leave as they were typed.
_DEAD_LINK = re.compile(
    r"!?\[([^][\n]*+)\]\((?!https?://[^/])(?:[a-z]++:|[/\#.])(?:[^()\s]|\([^()\s]*+\))*+\)", _FLAGS
)
_IMAGE_SIGN = re.compile(r"!(?=\[[^][\n]*+\]\()")
_LOOSE_BOLD = re.compile(r"\*{2,3} ([^*\n]{1,200}?) \*{2,3}")


def prose(text: str) -> Markup:
    """A description as paragraphs, lists, emphasis and links to the web.

    >>> print(prose("<h2>Birds</h2>Of <a href='http://example.org/'>the coast</a>"), end="")
    <p class="heading">Birds</p>
    <p>Of <a href="http://example.org/" rel="nofollow ugc">the coast</a></p>
    """
    tokens = _parsed(text if len(text) <= MAX_CHARACTERS else text[:MAX_CHARACTERS] + "…")
    for token in tokens:
        if token.type.startswith("heading"):  # They would break the outline of the page.
            token.tag, token.attrs = "p", {"class": "heading"} if token.nesting == 1 else {}
        for child in token.children or ():
            if child.type == "link_open":
                child.attrs = {"href": child.attrs["href"], "rel": "nofollow ugc"}
    return Markup(_parser().renderer.render(tokens, _parser().options, {}))


def excerpt(text: str, length: int) -> str:
    r"""The start of a description, as one line of plain text.

    >>> excerpt("### About\n> [Birds](http://example.org/) of the\n> <b>northern</b> coast.", 15)
    'Birds of the…'
    >>> excerpt("# of deaths &amp; births, age <5", 50)
    '# of deaths & births, age <5'
    """
    # Markup may take far more room than the text that it holds.
    words = _plain(text[: 1000 + 4 * length])
    return words if len(words) <= length else words[:length].rsplit(" ", 1)[0].rstrip(".,;:") + "…"


@lru_cache(maxsize=1024)
def _plain(text: str) -> str:
    return " ".join(" ".join(_blocks(_parsed(text))).split())


def _blocks(tokens: list[Token]) -> Iterator[str]:
    for at, token in enumerate(tokens):
        parts = token.children or [token]
        words = "".join(" " if part.type.endswith("break") else part.content for part in parts)
        is_followed = at + 2 < len(tokens)
        if token.type == "list_item_open":
            yield token.info + token.markup if token.info else "•"
        elif not (token.type == "inline" and tokens[at - 1].type == "heading_open" and is_followed):
            yield words
        elif not _IDLE_HEADING.fullmatch(words):
            yield words + ":" * words[-1:].isalnum()


def _parsed(text: str) -> list[Token]:
    if "\n" not in text.strip():
        if len(_LOST_BULLET.findall(text)) >= _FEWEST_BULLETS:
            text = _LOST_BULLET.sub("\n* ", text)
        for lost, restored in _LOST_BREAKS.items():
            text = lost.sub(restored, text)
    text = _IMAGE_SIGN.sub("", _DEAD_LINK.sub(r"\1", text))
    text = _LOOSE_BOLD.sub(r"**\1**", text)
    text = _ANCHOR.sub(r"[\2](<\1>)", _UNSEEN.sub("", text))
    text = _LITERAL.sub(lambda sign: f"{sign[0][:-1]}\\{sign[0][-1]}", text)
    return _parser().parse(_TAG.sub(_as_markdown, text))


def _as_markdown(tag: re.Match[str]) -> str:
    name, is_end = re.split(r"[\s/>]", tag[0].lstrip("</").lower())[0], tag[0][1] == "/"
    if re.fullmatch(r"h[1-6]", name):
        return "\n\n" if is_end else "\n\n## "
    return "\n- " if name == "li" and not is_end else _BREAKS.get(name, "")


@cache
def _parser() -> MarkdownIt:
    # Indentation seldom means code in a description.
    parser = MarkdownIt("commonmark", {"html": False}).disable(["code", "image"])
    parser.validateLink = lambda url: bool(re.match(r"https?://[^/]", url, re.IGNORECASE))  # type: ignore[method-assign]
    return parser
