"""The site in deployment/, in a real nginx."""

import gzip
import re
from pathlib import Path
from urllib.parse import quote, urljoin, urlsplit

import pytest

from tests.programs import free_port, program, run, running
from tests.web.servers import ask, fetch, serving

SITE = Path(__file__).parents[2] / "deployment" / "nginx.conf"
MAIN = """
daemon off;
master_process off;
pid pid;
events {}
http {
    access_log off;
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path proxy;
    scgi_temp_path proxy;
    uwsgi_temp_path proxy;
    include site.conf;
}
"""


@pytest.fixture(scope="module", params=["", "/kin"])
def proxy(request, example_store, tmp_path_factory):
    """The public URL of lodkin behind nginx, at the root and under a prefix."""
    nginx, port, folder = program("nginx"), free_port(), tmp_path_factory.mktemp("nginx")
    public = f"http://127.0.0.1:{port}{request.param}/"
    with serving(example_store, "--base-url", public) as url:
        site = SITE.read_text().replace("127.0.0.1:8000", urlsplit(url).netloc)
        site = site.replace("listen 80", f"listen 127.0.0.1:{port}")
        site = re.sub(r"(location (?:= )?)/", rf"\1{request.param}/", site)
        (folder / "site.conf").write_text(site)
        (folder / "main.conf").write_text(MAIN)
        with running([nginx, "-p", folder, "-c", "main.conf", "-e", "log"], port):
            yield public


@pytest.mark.parametrize(
    "accept", ["text/turtle", "application/ld+json", "application/rdf+xml", "application/n-triples"]
)
def test_curl_dereferences(proxy, accept):
    iri = proxy + "dataset/medicines"
    command = [program("curl"), "-fsSL", "-w%{content_type}", "-H", f"Accept: {accept}", iri]
    output = run(*command).stdout
    assert iri + "#similar-" in output
    assert output.removesuffix("; charset=utf-8").endswith(accept)


def test_a_page_links_within_the_prefix(proxy):
    page = fetch(proxy + "dataset/medicines.html").data.decode()
    links = {urljoin(proxy, path) for path in re.findall(r'(?:href|src)="(/[^"]*)"', page)}
    assert links
    assert all(link.startswith(proxy) for link in links)
    assert fetch(next(link for link in links if ".css" in link)).status == 200


def test_queries_and_the_dump(proxy):
    assert f"<{proxy}sparql>".encode() in fetch(proxy + "sparql", Host="evil.example").data
    assert ask(proxy, "ASK {} #" + "x" * 3_000_000).data == b"true"
    assert fetch(proxy + "sparql?query=" + quote("ASK {} #" + "x" * 30_000)).status == 200
    dump = gzip.decompress(fetch(proxy + "dump.nq.gz").data)
    assert f"<{proxy}dataset/medicines>".encode() in dump


def test_metrics_are_private(proxy):
    assert fetch(proxy + "healthz").status == 200
    for path in ("metrics", "%6detrics", "/metrics", "sparql/../metrics"):
        assert fetch(proxy + path).status == 403


def test_uploads_are_rate_limited(proxy):
    responses = [fetch(proxy + "similar", method="POST") for _ in range(8)]
    assert responses[0].status != 429
    assert (responses[-1].status, responses[-1].headers["Retry-After"]) == (429, "5")
    assert responses[-1].headers["Access-Control-Allow-Origin"] == "*"
    assert fetch(proxy + "similar").status == 200
