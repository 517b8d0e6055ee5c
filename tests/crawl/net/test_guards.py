"""Where a document can send us, and where a login can go. All servers are the tests' own."""

import base64
import hashlib
import logging
from urllib.request import parse_http_list, parse_keqv_list

import pytest

from lodkin.crawl.net.client import Client
from lodkin.crawl.net.policy import Policy
from lodkin.errors import Reason
from lodkin.settings import Settings
from tests.crawl.net.site import Site, fails, reply

BASIC = "Basic " + base64.b64encode(b"ann:SECRET/1").decode()


def test_a_document_reaches_no_other_private_server(site, other, get):
    with Site() as neighbour:
        port = neighbour.server_port
        for url in (other.url(), neighbour.url(), f"http://localhost:{port}/"):
            with fails(Reason.DISALLOWED, "private address.*--allow-host"):
                get(url, source=site.url())
    assert other.seen == neighbour.seen == []


@pytest.mark.parametrize("follow", [True, False])
def test_every_redirect_is_checked(site, other, get, follow):
    site.routes["/"] = reply(status=302, Location="/again")
    site.routes["/again"] = reply(status=307, Location=other.url())
    other.routes["/"] = reply("data")
    with fails(Reason.DISALLOWED):
        get(site.url(), follow=follow)
    assert other.seen == []
    assert get(site.url(), follow=follow, allow_host=("127.0.0.2",)) == b"data"


def test_one_source_cannot_point_at_another(site, other, tmp_path):
    site.routes["/"] = other.routes["/"] = reply()
    settings = Settings()
    policy = Policy.of(settings, [site.url(), other.url()])
    with Client(settings, policy.for_source(site.url())) as client:
        mine = client.download(site.url(), tmp_path / "a").policy
    with Client(settings, policy.for_source(other.url())) as client:
        client.download(other.url(), tmp_path / "b")
    with Client(settings, mine) as client, fails(Reason.DISALLOWED):
        client.download(other.url(), tmp_path / "c")
    assert len(other.seen) == 1


def test_no_local_file_is_read(site, get, tmp_path):
    file = tmp_path / "local.nt"
    file.write_text("local")
    site.routes["/"] = reply(status=302, Location=file.as_uri())
    with fails(Reason.DISALLOWED) as caught:
        get(site.url())
    assert str(tmp_path) not in str(caught.value)
    with fails(Reason.DISALLOWED):
        get(file.as_uri(), source=site.url())


@pytest.mark.parametrize("form", ["in the URL", "basic", "bearer"])
def test_a_login_goes_to_its_host_alone(site, other, get, form):
    site.routes["/"] = reply(status=302, Location="/next")
    site.routes["/next"] = reply(status=302, Location=other.url())
    other.routes["/"] = reply()
    login = "Bearer SECRET" if form == "bearer" else "ann:SECRET/1"
    url, credentials = site.url(), (f"{site.origin}={login}",)
    if form == "in the URL":
        url, credentials = url.replace("//", "//ann:SECRET%2F1@"), ()
    get(url, credentials=credentials, allow_host=("127.0.0.2",))
    sent = [request.headers["Authorization"] for request in site.seen + other.seen]
    assert sent == [login if form == "bearer" else BASIC] * 2 + [None]


def test_another_host_cannot_borrow_a_login_by_redirecting(site, other, get):
    other.routes["/"] = reply(status=302, Location=site.url())
    site.routes["/"] = reply()
    get(other.url(), credentials=(f"{site.origin}=ann:SECRET",), allow_host=("127.0.0.1",))
    assert "Authorization" not in site.seen[0].headers


def test_digest_authentication(site, get):
    def md5(*parts):
        return hashlib.md5(":".join(parts).encode()).hexdigest()

    def route(handler):
        scheme, _, rest = handler.headers.get("Authorization", "").partition(" ")
        if scheme == "Digest":
            said = parse_keqv_list(parse_http_list(rest))
            secret, asked = md5("ann", "r", "SECRET"), md5("GET", handler.path)
            if said["response"] == md5(secret, "n", said["nc"], said["cnonce"], "auth", asked):
                return reply("data")(handler)
        challenge = 'Digest realm="r", nonce="n", qop="auth", algorithm="MD5"'
        return reply(status=401, WWW_Authenticate=challenge)(handler)

    site.routes["/a"] = route
    assert get(site.url("/a?b=c"), credentials=(f"{site.origin}=ann:SECRET",)) == b"data"
    with fails(Reason.ACCESS_DENIED):
        get(site.url("/a"), credentials=(f"{site.origin}=ann:wrong",))


def test_a_wrong_login_does_not_pass_for_what_anyone_may_see(site, get):
    site.routes["/"] = lambda handler: reply(
        status=401 if handler.headers["Authorization"] else 200
    )(handler)
    with fails(Reason.ACCESS_DENIED):
        get(site.url(), credentials=(f"{site.origin}=ann:wrong",))


def test_no_secret_reaches_a_message_or_a_log(site, get, caplog):
    caplog.set_level(logging.DEBUG)
    site.routes["/a"] = lambda handler: reply(handler.path, 500, **{"Not a name": 1})(handler)
    with fails(Reason.SERVER_ERROR) as caught:
        get(site.url("/a?token=SECRET").replace("//", "//ann:SECRET@"), max_retries=0)
    assert site.paths == ["/a?token=SECRET"]
    assert "SECRET" not in str(caught.value) + caplog.text
