"""The files that need a container engine or systemd to run are held to their linters."""

import re
import sys
from pathlib import Path

from lodkin.settings import Settings
from lodkin.settings.loading import load_settings
from tests.programs import free_port, program, run, running
from tests.web.servers import fetch

DEPLOYMENT = Path(__file__).parents[2] / "deployment"
APACHE = """
ServerName localhost
Listen 127.0.0.1:{port}
PidFile {folder}/pid
ErrorLog {folder}/log
DocumentRoot {folder}
<Directory {folder}>
    AllowOverride All
</Directory>
"""


def lint(name, *arguments):
    done = run(program(name), *arguments)
    return done.stdout + done.stderr


def test_dockerfile():
    assert lint("dockerfile-utils", "lint", DEPLOYMENT / "Dockerfile") == ""


def test_compose_file():
    lint("check-jsonschema", "--builtin-schema", "vendor.compose-spec", DEPLOYMENT / "compose.yaml")


def test_systemd_units(tmp_path):
    for unit in (DEPLOYMENT / "systemd").iterdir():
        text = unit.read_text().replace("/opt/lodkin/bin", str(Path(sys.executable).parent))
        (tmp_path / unit.name).write_text(text)
    assert "lodkin" not in lint("systemd-analyze", "verify", *tmp_path.iterdir())


def test_the_settings_exist():
    assert load_settings(DEPLOYMENT / "lodkin.toml").base_url
    text = "".join(file.read_text() for file in DEPLOYMENT.rglob("*") if file.is_file())
    names = {name.lower() for name in re.findall(r"LODKIN_(\w+)", text)}
    assert {"store"} <= names - {"config"} <= set(Settings.__dataclass_fields__)


def test_w3id_rules_in_apache(tmp_path):
    apache, port = program("apache2"), free_port()
    (tmp_path / "lodkin").symlink_to(DEPLOYMENT / "w3id")
    modules = "".join(
        f"LoadModule {name}_module /usr/lib/apache2/modules/mod_{name}.so\n"
        for name in ("mpm_prefork", "authz_core", "headers", "rewrite")
    )
    (tmp_path / "conf").write_text(modules + APACHE.format(port=port, folder=tmp_path))
    with running([apache, "-X", "-f", tmp_path / "conf"], port):
        for path in ("vocab", "shapes", "vocab.ttl"):
            response = fetch(f"http://127.0.0.1:{port}/lodkin/{path}")
            assert response.status == 303
            assert response.headers["Location"] == "https://lodkin.example.org/" + path
            assert response.headers["Access-Control-Allow-Origin"] == "*"
