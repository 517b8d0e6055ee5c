"""The W3C's test suites, from their archive in the real data."""

import tarfile


def suite_files(shared_data, suite):
    """The content of each file of one suite, by its name."""
    with tarfile.open(shared_data / "w3c" / "rdf-tests.tar.gz") as archive:
        return {
            member.name.rpartition("/")[2]: archive.extractfile(member).read()
            for member in archive
            if member.isfile() and f"/{suite}/" in member.name
        }
