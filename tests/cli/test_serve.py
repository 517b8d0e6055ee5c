from lodkin.store.snapshots import open_snapshot
from tests.programs import free_port
from tests.web.servers import fetch, server
from tests.web.snapshots import publish


def test_the_local_base_follows_the_port_and_a_public_one_is_remembered(example_copy):
    public = "https://kin.example/a/"
    with server(example_copy) as (_, url):
        assert f"<{url}dataset/medicines>".encode() in fetch(url + "dataset/medicines.nt").data
    for flags in (["--base-url", public.rstrip("/")], []):
        with server(example_copy, *flags) as (_, url):
            document = fetch(url + "a/dataset/medicines.nt").data
            assert f"<{public}dataset/medicines>".encode() in document
    assert list((example_copy / "snapshots").iterdir()) == [open_snapshot(example_copy).folder]


def test_a_second_server_is_refused_and_requests_are_logged(lodkin, tmp_path):
    publish(tmp_path)
    port, log = free_port(), tmp_path / "log"
    with (
        log.open("w") as stderr,
        server(tmp_path, "--access-log", port=port, stderr=stderr) as (_, url),
    ):
        assert fetch(url + "dataset/a%0Aforged").status == 404
        done = lodkin("serve", "--store", tmp_path, "--port", port, status=1, timeout=60)
    assert done.stderr == f"Error: Cannot listen on 127.0.0.1:{port}: Address already in use\n"
    (line,) = log.read_text().splitlines()
    assert "forged" in line
    assert " 404 " in line


def test_a_model_that_cannot_be_read_is_refused_at_the_start(lodkin, tmp_path):
    (publish(tmp_path) / "model" / "header.npy").unlink()
    done = lodkin("serve", "--store", tmp_path, "--port", free_port(), status=1)
    assert "run `lodkin publish`" in done.stderr


def test_an_empty_store_is_refused(lodkin, tmp_path):
    done = lodkin("serve", "--store", tmp_path, "--port", free_port(), status=1, timeout=60)
    assert "nothing is published" in done.stderr
