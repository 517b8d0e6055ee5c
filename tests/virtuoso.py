"""A real Virtuoso on loopback, as an endpoint to crawl and as a federation client."""

import shutil
import time
from contextlib import contextmanager
from pathlib import Path

from tests.programs import free_port, program, run, running

CONFIGURATION = """\
[Database]
DatabaseFile = virtuoso.db
TransactionFile = virtuoso.trx
ErrorLogFile = virtuoso.log
[Parameters]
ServerPort = 127.0.0.1:{sql_port}
DisableUnixSocket = 1
DirsAllowed = ., ./data
NumberOfBuffers = 10000
[HTTPServer]
ServerPort = 127.0.0.1:{http_port}
ServerThreads = 4
[SPARQL]
ResultSetMaxRows = {max_rows}
MaxQueryExecutionTime = {max_seconds}
"""
MAY_FEDERATE = [
    'grant select on DB.DBA.SPARQL_SINV_2 to "SPARQL"',
    'grant execute on DB.DBA.SPARQL_SINV_IMP to "SPARQL"',
]


@contextmanager
def virtuoso_server(folder, graphs=None, *, max_rows=10_000, max_seconds=0, federate=False, sql=()):
    """Start Virtuoso in `folder` and give its endpoint's URL.

    `graphs` maps graph IRIs to the files that they hold, `federate` lets queries use `SERVICE`,
    and `sql` holds further statements to run first.
    """
    server, isql = program("virtuoso-t"), program("isql-vt")
    folder, sql_port, http_port = Path(folder), free_port(), free_port()
    (folder / "data").mkdir(parents=True)
    (folder / "virtuoso.ini").write_text(
        CONFIGURATION.format(
            sql_port=sql_port, http_port=http_port, max_rows=max_rows, max_seconds=max_seconds
        )
    )
    statements = []
    for number, (graph, file) in enumerate((graphs or {}).items()):
        name = f"{number}-{Path(file).name}"
        shutil.copy(file, folder / "data" / name)
        statements.append(f"ld_dir('./data', '{name}', '{graph}')")
    statements += ["rdf_loader_run()", *(MAY_FEDERATE if federate else []), *sql]

    log = folder / "out.log"
    command = [server, "+foreground", "+configfile", "virtuoso.ini"]
    with (
        log.open("w") as out,
        running(command, sql_port, cwd=folder, stdout=out, stderr=out) as process,
    ):
        while "Server online at" not in log.read_text():
            assert process.poll() is None, log.read_text()
            time.sleep(0.05)
        # "dba" is the account and the password of every new database.
        done = run(isql, f"127.0.0.1:{sql_port}", "dba", "dba", f"exec={'; '.join(statements)};")
        assert "*** Error" not in done.stdout + done.stderr, done.stdout + done.stderr
        yield f"http://127.0.0.1:{http_port}/sparql"
        # Nothing is kept, so the checkpoint of an orderly shutdown would only cost time.
        process.kill()
