import gzip

from benchmarks.make_example import files
from lodkin.bundled import EXAMPLE


def contents(folder):
    found = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in found}


def unpacked(by_path):
    return {
        path: gzip.decompress(data) if path.endswith(".gz") else data
        for path, data in by_path.items()
    }


def test_the_example_is_what_its_script_writes():
    assert unpacked(contents(EXAMPLE)) == unpacked(files())


def test_the_example_is_copied_but_never_over_anything(lodkin, tmp_path):
    assert "crawl --no-follow example/catalogue.ttl" in lodkin("example", cwd=tmp_path).stderr
    assert contents(tmp_path / "example") == contents(EXAMPLE)
    (tmp_path / "example" / "catalogue.ttl").write_text("mine")
    assert "example: not empty" in lodkin("example", cwd=tmp_path, status=1).stderr
    assert (tmp_path / "example" / "catalogue.ttl").read_text() == "mine"
