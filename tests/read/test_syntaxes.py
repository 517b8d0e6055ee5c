"""Every syntax is read by its content, and what is not RDF is named."""

import codecs
import gzip
import json
import socket
from dataclasses import replace

import pyoxigraph as ox
import pytest

from lodkin.errors import Reason, SourceError
from lodkin.read.documents import read_quads, sniff
from lodkin.read.keys import term_key
from lodkin.read.syntax import Syntax
from lodkin.settings.read import ReadSettings
from lodkin.values.profile import Basis, Figure
from tests.read.dumps import EX, PREFIXES, RDF_ROOT, counts, lines, zipped

GRAPH = PREFIXES + ':a a :Thing; :name "Zoë \\"Z\\"\\n"@en-GB, "x"^^xsd:string; :size 7; :to :b .'
FORMATS = ["nt", "nq", "ttl", "trig", "n3", "rdf", "jsonld"]


def written(extension):
    triples = (quad.triple for quad in ox.parse(GRAPH, ox.RdfFormat.TURTLE))
    return ox.serialize(triples, format=ox.RdfFormat.from_extension(extension))


@pytest.mark.parametrize("name", ["data", "data.rdf", "data.nt"])
@pytest.mark.parametrize("extension", FORMATS)
def test_keys_depend_on_neither_syntax_nor_name(read, extension, name):
    expected = {
        tuple(term_key(str(term)) for term in quad.triple)
        for quad in ox.parse(GRAPH, ox.RdfFormat.TURTLE)
    }
    assert read.keys(written(extension), name) == expected
    assert len(list(read_quads(read.file(written(extension), name), ReadSettings()))) == 5


@pytest.mark.parametrize(
    "save",
    [
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: f"\n  \n{text.rstrip()}".encode(),
    ],
    ids=["bom", "utf-16", "crlf", "cr", "padded"],
)
@pytest.mark.parametrize("extension", ["nt", "ttl", "jsonld"])
def test_files_as_editors_save_them(read, extension, save):
    assert read.profile(save(written(extension).decode())) == read.profile(GRAPH)


@pytest.mark.parametrize("name", ["data.trig", "download"])
@pytest.mark.parametrize("first", ["1", json.dumps("a " * 9000)], ids=["short", "long"])
@pytest.mark.parametrize(
    "form", ["<urn:g> { %s }", "<urn:g>{%s}", "GRAPH <urn:g> { %s }", "{%s}", "_:g { %s }", "%s"]
)
def test_a_document_on_one_long_line(read, form, first, name):
    rest = "".join(f'<{EX}{n}> <{EX}p> "a,b c"@en,true.' for n in range(500))
    assert read.profile(form % f"<{EX}s> <{EX}p> {first} . {rest}", name).triples.value == 1001


def test_long_lines_of_triples_and_of_quads(read):
    assert read.profile(lines(500).replace(b"\n", b" "), "data.nt").triples.value == 500
    quads = "".join(f'<{EX}s> <{EX}p> "{word * 90_000}" <{EX}g> .\n' for word in ("a ", "b "))
    assert read.profile(quads, "data.nq").triples == Figure(2, Basis.COUNTED)


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "windows-1252", "UTF-16", "Shift_JIS"])
def test_rdf_xml_is_read_in_its_declared_encoding(read, encoding):
    text = f"""<?xml version="1.0" encoding="{encoding}"?>
        {RDF_ROOT}<rdf:Description rdf:about="{EX}a" ex:p="§"/></rdf:RDF>"""
    assert read.keys(text.encode(encoding)) == read.keys(f'<{EX}a> <{EX}p> "§" .')


@pytest.mark.parametrize(
    ("content", "what"),
    [
        ("", "an empty file"),
        ("<!DOCTYPE html><html><body>Not found</body></html>", "an HTML page"),
        ("<html>\n<head><title>502</title>", "an HTML page"),
        ("id,name\n1,Anna\n", "a table (CSV or TSV)"),
        (f"?s\t?p\t?o\n<{EX}a>\t<{EX}b>\t<{EX}c>\n", "a table (CSV or TSV)"),
        ("<rows><row>1</row></rows>", "plain XML"),
        (RDF_ROOT.replace("rdf:RDF", "rss") + "<channel/></rss>", "plain XML"),
        (
            '<sparql xmlns="http://www.w3.org/2005/sparql-results#"><head/></sparql>',
            "SPARQL results",
        ),
        ('{"head": {"vars": ["s"]}, "results": {"bindings": []}}', "SPARQL results"),
        ('[{"id": 1}]', "plain JSON"),
        ("Error: no such file", "plain text"),
        ("%PDF-1.4\n\0\1\2", "binary data"),
    ],
)
def test_what_is_not_rdf_is_named(read, content, what):
    for attempt in (read, lambda *file: sniff(read.file(*file), ReadSettings())):
        with pytest.raises(SourceError) as failure:
            attempt(content, "data.ttl")
        assert failure.value.reason is Reason.NOT_RDF
        assert str(failure.value) == f"data.ttl: not RDF but {what}"


@pytest.mark.parametrize(
    ("content", "what"),
    [
        (b"$HDT\x01<http://purl.org/HDT/hdt#HDTv1>\0", "an HDT file"),
        (gzip.compress(b"$HDT\x01", mtime=0), "an HDT file"),
        (b"7z\xbc\xaf\x27\x1c\0\4", "a 7z archive"),
        (b'<?xml version="1.0"?>\n<TriX xmlns="urn:trix"><graph/></TriX>', "a TriX file"),
    ],
)
def test_a_format_that_is_not_read_is_named_and_never_passed_over(read, content, what):
    with pytest.raises(SourceError, match=f"data: {what}, which lodkin does not read"):
        read(content)
    profile = read.profile(zipped({"a.nt": lines(2), "b": content}))
    assert profile.triples == Figure(2, Basis.LOWER_BOUND)
    assert what in profile.problems[0].message


def json_line(number, **more):
    return json.dumps(
        {"@context": {"@vocab": EX}, "@id": f"{EX}s{number}", "p": str(number)} | more
    )


@pytest.mark.parametrize("end", ["\n", "\r\n", "\n\n", "\r"])
def test_json_ld_lines(read, end):
    text = end.join(map(json_line, range(30)))
    assert (
        read.keys(text) == read.keys(gzip.compress((text + end).encode())) == read.keys(lines(30))
    )


def test_each_json_ld_line_has_its_own_blank_nodes_and_faults(read):
    line = json_line(0, q={"@id": "_:b0", "r": {"@id": "_:b0"}})
    profile = read.profile(f"{line}\n{line[:-9]}\n{line}\n")
    assert profile.triples == Figure(5, Basis.LOWER_BOUND)
    assert [(one.where, one.stops) for one in profile.problems] == [("data, line 2", False)]


def test_the_limit_on_json_ld_holds_for_each_line(read):
    text = "\n".join(map(json_line, range(30)))
    assert read.profile(text, max_json_ld_bytes=200).triples == Figure(30, Basis.COUNTED)
    profile = read.profile(f"{text}\n{json_line(0, q='x' * 200)}", max_json_ld_bytes=200)
    assert profile.triples == Figure(30, Basis.LOWER_BOUND)


@pytest.mark.parametrize("label", ["_:genid4", "1", "a b", "a.", "é", "it's"])
def test_an_identifier_that_is_no_xml_name_costs_nothing(read, label):
    node = f'<ex:A rdf:nodeID="{label}"><ex:p rdf:nodeID="{label}"/></ex:A>'
    text = f'{RDF_ROOT}{node}<ex:A rdf:ID="{label}" ex:ID="1"/><ex:A rdf:nodeID="b"/></rdf:RDF>'
    profile = read.profile(text)
    assert profile.triples == Figure(5, Basis.COUNTED)
    totals = profile.distinct_subjects, profile.entities, profile.distinct_objects
    assert [figure.value for figure in totals] == [3, 1, 3]


def test_a_document_without_triples_is_no_dump(read):
    with pytest.raises(SourceError, match="data: holds no triples"):
        read(PREFIXES)


def test_sniffing_tells_n3_from_trig(read):
    assert sniff(read.file(PREFIXES + ":g { :a :p :b }", "x.n3"), ReadSettings()) is Syntax.TURTLE
    assert sniff(read.file(PREFIXES + ":a = :b ."), ReadSettings()) is Syntax.N3


@pytest.mark.parametrize(
    ("name", "rest"),
    [("data.nt", PREFIXES + ":a :p 1, 2 ."), ("data.ttl", f"<{EX}a> <{EX}p> 1;\n <{EX}p> <b> .")],
)
def test_turtle_that_starts_like_n_triples_is_read_whole(read, name, rest):
    profile = read.profile(lines(8000) + rest.encode(), name)
    assert profile.triples == Figure(8002, Basis.COUNTED)


@pytest.mark.parametrize(
    "bad",
    [
        b'<x:s> <x:p> "caf\xe9" .',
        b"<x:s> <x:p> <x:o> .<x:s> <x:p> <x:q> .",
        b'<x:s> <x:p> "open .',
        b"<x:s",
        b"<x:s> <x:p> <x:o>",
        b"Generated on Monday",
    ],
)
@pytest.mark.parametrize("before", [1, 8000])
def test_a_bad_line_costs_that_line(read, bad, before):
    text = lines(before) + bad + b'\r\n<x:\\u0041> <x:p> "" .\n' + lines(3, before)
    profile = read.profile(text, "data.nt")
    assert profile.triples == Figure(before + 4, Basis.LOWER_BOUND)
    assert [problem.where for problem in profile.problems] == [f"data.nt, line {before + 1}"]


def test_two_half_lines_make_no_triple(read):
    profile = read.profile(lines(3) + b"<x:s> <x:p>\n<x:o> .\n", "data.nt")
    assert (profile.triples.value, profile.problem_count) == (3, 2)


def test_long_lines_are_still_n_quads(read):
    text = "".join(f'<x:s{n}> <x:p> "{"1 2," * 25_000}" <x:g> .\n' for n in range(5))
    assert read.profile(text).triples == Figure(5, Basis.COUNTED)


def test_problems_are_counted_beyond_those_listed(read):
    profile = read.profile(lines(60) + b"oops\n" * 50, "data.nt")
    assert (len(profile.problems), profile.problem_count) == (20, 50)


def test_the_fault_that_stops_the_reading_is_always_listed(read):
    content = gzip.compress(lines(60) + b"oops\n" * 50 + lines(3000))[:-2000]
    assert [one.stops for one in read.profile(content).problems] == [False] * 19 + [True]


def test_turtle_goes_on_after_a_bad_statement(read):
    profile = read.profile(PREFIXES + ":a :p 1 .\n:b unknown:p 2 .\n:c :p 3 .")
    assert profile.triples == Figure(2, Basis.LOWER_BOUND)
    [problem] = profile.problems
    assert (problem.where, "unknown:" in problem.message) == ("data, line 6", True)
    assert not problem.stops


@pytest.mark.parametrize("name", ["data.nt", "data.ttl"])
def test_untidy_iris_and_language_tags_are_counted(read, name):
    text = f'<{EX}a#b#c> <{EX}p> <{EX}100%> .\n<{EX}a b> <{EX}p> "x"@en-x .\n'
    text = PREFIXES * name.endswith("ttl") + text
    assert read.profile(text, name).triples == Figure(2, Basis.COUNTED)


def test_iris_with_line_ends_and_brackets_are_counted(read):
    links = (
        '<ex:p rdf:resource="x:a&#10;b"/><ex:p rdf:resource="x:a&gt;b"/><ex:p xml:lang="">c</ex:p>'
    )
    profile = read.profile(f"{RDF_ROOT}<rdf:Description>{links}</rdf:Description></rdf:RDF>")
    assert profile.triples == Figure(3, Basis.COUNTED)
    assert not profile.languages


@pytest.mark.parametrize(
    "text",
    [
        PREFIXES + ":a :p 1 .\n:b :p [ :q",
        f'{RDF_ROOT}<ex:A rdf:about="x:a"><ex:p>&lt;br/></ex:p></ex:A>',
        f'{RDF_ROOT}<ex:A rdf:about="x:a"/><ex:A rdf:ab',
        '[{"@id": "x:a", "x:p": 1}, {"@id": "x:b", "x:p"',
    ],
)
def test_a_document_that_stops_half_way_is_never_complete(read, text):
    profile = read.profile(text)
    assert profile.triples.basis is Basis.LOWER_BOUND
    assert profile.problems[-1].stops


def test_a_remote_context_is_not_fetched(read):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        context = f"http://127.0.0.1:{listener.getsockname()[1]}/context"
        with pytest.raises(SourceError, match="context is remote"):
            read(f'{{"@context": "{context}", "@id": "x:a", "name": "A"}}')
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_untidy_json_ld_is_counted(read):
    values = [{"@id": f"{EX}100%"}, {"@value": "a", "@language": "en-x"}]
    profile = read.profile(json.dumps({"@id": f"{EX}a#b#c", "x:p": values}))
    assert profile.triples == Figure(2, Basis.COUNTED)


@pytest.mark.parametrize(
    "text",
    [
        '{"@id": "x:a", "x:p": {"@value": "a", "@language": "en-GB"}}',
        f'{RDF_ROOT}<rdf:Description rdf:about="x:a" xml:lang="en-GB"><p xmlns="x:">a</p>'
        "</rdf:Description></rdf:RDF>",
    ],
)
def test_language_tags_ignore_case(read, text):
    assert read.keys(text) == read.keys('<x:a> <x:p> "a"@EN-gb .')


def test_json_keys_outside_the_context_are_no_properties(read):
    profile = read.profile(
        f'{{"@context": {{"p": "{EX}p"}}, "@id": "x:a", "p": 1, "x": {{"p": 2}}}}'
    )
    assert counts(profile.properties) == {"p": 1}


def test_keys_outside_the_context_cost_no_untidy_triple(read):
    node = {"@id": f"{EX}a b", "p": {"@id": f"{EX}100%"}, "note": {"p": 2}}
    for document in (
        {"@context": {"p": f"{EX}p"}, **node},
        [{"@context": {"p": f"{EX}p"}, **node}],
    ):
        assert read.keys(json.dumps(document)) == read.keys(f"<{EX}a b> <{EX}p> <{EX}100%> .")


def test_a_key_that_is_mapped_in_one_place_counts_there(read):
    nodes = [{"@id": "x:a", "p": 1}, {"@context": {"@vocab": EX}, "@id": "x:b", "p": 2}]
    assert counts(read.profile(json.dumps(nodes)).properties) == {"p": 1}


def test_triple_terms_are_objects(read):
    text = "<x:a> <x:p> <<( <x:b> <x:q> %s )>> <x:g> .\n"
    profile = read.profile(text % '")>>"' + text % '"b"' + text % '"\\u0062"')
    assert (profile.triples.value, profile.distinct_objects.value) == (2, 2)


def test_relative_iris_resolve_against_the_base(read):
    file = replace(read.file('<> <x:p> "a" .'), base_iri=EX + "data")
    assert [quad.subject.value for quad in read_quads(file, ReadSettings())] == [EX + "data"]


def test_relative_iris_never_show_a_local_path(read):
    assert counts(read.profile("<a> <p> <b> .").properties) == {"http://local.invalid/p": 1}
