import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from lodkin.web.pages.prose import MAX_CHARACTERS, excerpt, prose

PIECES = [
    *("<script>", "</script>", "<img src=x onerror=a()>", "<a href='javascript:a()'>", "</a>", "<"),
    *("[a](javascript:a())", "![a](http://a/)", "[a](http://a/ 'b')", "<http://a/>", "<data:a>"),
    *("&lt;b&gt;", "# ", "\n", "\n\n", "```", "*", "a", " ", '"', ">", "<h1>", "1. ", "\\"),
]


@pytest.mark.parametrize(
    "text",
    [
        "# of deaths",
        "# Of deaths, by year",
        "> 5000 people, age <5 or >= 65",
        "2*3*4 cells of snake_case_name",
        "2019. A year of <placeholder> values",
        "#hashtag and C#",
        "width * height * depth, with a[i](x)",
    ],
)
def test_plain_text_loses_nothing(text):
    assert excerpt(text, 100) == text


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("<p>One</p><p>two&nbsp;&amp; <B>th</B>ree<br/>four</p>", "One two & three four"),
        ("<style>p { color: red }</style><!-- note -->Text", "Text"),
        ("## About\n\n**Birds** of the [coast](http://a/).", "Birds of the coast."),
        ("Licence\n=======\nFree", "Licence: Free"),
        ("### Only a heading", "Only a heading"),
        ("Has:<ul><li>birds</li><li>bees</li></ul>", "Has: • birds • bees"),
        ("### About Birds. ### Licence It says: > Free.", "Birds. Licence It says: Free."),
        ("## About this list", "About this list"),
        ("** Static ** It has: * birds, * 2 * 3 bees", "Static It has: • birds, * 2 * 3 bees"),
        ("On the Web. > > It has: > > * birds, > * bees", "On the Web. It has: • birds, • bees"),
        (
            "Data * 4 million names * Titles * Subjects",
            "Data • 4 million names • Titles • Subjects",
        ),
        ("[A](mailto:a@b), [B](/b), [C](http:c.org), ![D](http://a/d.png)", "A, B, C, D"),
        ("    Indented\n\n    text", "Indented text"),
    ],
)
def test_markup_is_taken_out_of_an_excerpt(text, plain):
    assert excerpt(text, 100) == plain


@given(st.text(), st.integers(1, 50))
def test_an_excerpt_keeps_to_its_length(text, length):
    assert len(excerpt(text, length)) <= length + 1


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_only_harmless_elements_come_out(text):
    harmless = {"p", "a", "em", "strong", "ul", "ol", "li", "pre", "code", "blockquote", "br", "hr"}
    for element in BeautifulSoup(prose(text), "html.parser").find_all():
        assert element.name in harmless
        assert set(element.attrs) <= {"class", "href", "rel", "start"}
        assert element.get("href", "http://").startswith("http://")


def test_a_very_long_description_is_cut():
    assert prose("a" * (MAX_CHARACTERS + 1)) == f"<p>{'a' * MAX_CHARACTERS}…</p>\n"
