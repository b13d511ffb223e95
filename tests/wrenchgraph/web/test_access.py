import pytest
from click.testing import CliRunner

from wrenchgraph import Plant, WrenchgraphError
from wrenchgraph.cli import main
from wrenchgraph.web import server
from wrenchgraph.web.access import Access

OPEN = Access("0.0.0.0", frozenset({"plant.example"}), password="grün:1", token="t0ken")


@pytest.fixture(scope="module")
def empty(tmp_path_factory):
    with Plant.open(tmp_path_factory.mktemp("empty"), neo4j=False) as plant:
        yield plant


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "plant.example"])
def test_off_loopback_it_needs_a_secret_to_start(host, tmp_path, monkeypatch):
    monkeypatch.setattr(server.socket, "create_server", lambda *_, **__: pytest.fail("It listened."))
    blank = {"WRENCHGRAPH_PASSWORD": " ", "WRENCHGRAPH_TOKEN": None}
    result = CliRunner().invoke(main, ["serve", "--host", host, "--home", str(tmp_path)], env=blank)
    assert result.exit_code == 1
    assert "Set WRENCHGRAPH_PASSWORD or WRENCHGRAPH_TOKEN" in result.output


def test_a_port_in_use_is_named(address, tmp_path):
    result = CliRunner().invoke(
        main, ["serve", "--port", address.rpartition(":")[2], "--home", str(tmp_path)]
    )
    assert result.exit_code == 1
    assert f"Cannot listen on {address.removeprefix('http://')}" in result.output


@pytest.mark.parametrize(
    ("host", "on_loopback", "off_loopback"),
    [
        ("localhost:8000", 200, 200),
        ("[::1]:8000", 200, 200),
        ("PLANT.example", 400, 200),
        ("192.0.2.7:8000", 400, 200),
        ("other.example", 400, 400),
        ("localhost.other.example", 400, 400),
        ("other.example:80@localhost", 400, 400),
        ("", 400, 400),
    ],
)
def test_the_host_header_is_checked(empty, client_of, host, on_loopback, off_loopback):
    headers = {"Host": host, "Authorization": "Bearer t0ken"}
    assert client_of(empty).get("/api/health", headers=headers).status_code == on_loopback
    assert client_of(empty, OPEN).get("/", headers=headers).status_code == off_loopback


def test_all_but_health_needs_the_secret(empty, client_of):
    client = client_of(empty, OPEN)
    assert client.get("/api/health").json() == {"status": "ok"}
    for path in ("/", "/api/machines", "/api/openapi.json", "/machines?csv=machines"):
        assert client.get(path).headers["WWW-Authenticate"].startswith("Basic")
        assert client.get(path, auth=("anyone", "grün:1")).status_code == 200
        assert client.get(path, headers={"Authorization": "Bearer t0ken"}).status_code == 200
    for wrong in (b"Bearer", b"Bearer t0ke", b"Basic !", b"Basic Og==", b"t0ken", b"Bearer \xff"):
        assert client.get("/", headers={"Authorization": wrong}).status_code == 401


def test_settings_come_from_the_environment(monkeypatch):
    monkeypatch.setenv("WRENCHGRAPH_TOKEN", "t0ken\n")
    monkeypatch.setenv("WRENCHGRAPH_ALLOWED_HOSTS", "One.example, two.example:8000")
    access = Access.from_environment("0.0.0.0")
    assert access.names == {"one.example", "two.example"}
    assert access.admits("Bearer t0ken")
    assert "t0ken" not in repr(access)
    monkeypatch.setenv("WRENCHGRAPH_ALLOWED_HOSTS", "*")
    with pytest.raises(WrenchgraphError, match="List plain names"):
        Access.from_environment("0.0.0.0")


def test_it_only_reads_and_allows_no_script(client):
    for path in ("/", "/part", "/api/machines"):
        assert {client.request(verb, path).status_code for verb in ("POST", "PUT", "DELETE")} == {405}
        policy = client.get(path).headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'none'")
        assert "script-src" not in policy
