"""A workspace and a server of a benchmark's own, and timed requests to it."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any
from unittest.mock import patch

from deploy.local_neo4j import LocalNeo4j

COMMAND = [sys.executable, "-m", "wrenchgraph"]


@contextmanager
def own_workspace(folder: Path, store: str) -> Iterator[None]:
    """Whatever the user's variables say, a simulated plant has a workspace and a graph to itself."""
    ours = ("NEO4J_", "WRENCHGRAPH_")
    variables = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    variables["WRENCHGRAPH_HOME"] = str(folder / store)
    with ExitStack() as stack:
        if store == "neo4j":
            server = stack.enter_context(LocalNeo4j(folder / "server"))
            variables |= {"NEO4J_URI": server.uri, "NEO4J_PASSWORD": server.password}
        stack.enter_context(patch.dict(os.environ, variables, clear=True))
        yield


@contextmanager
def serving(*options: str) -> Iterator[int]:
    """Run `wrenchgraph serve` on a free port of loopback."""
    with (
        tempfile.TemporaryDirectory() as folder,
        Path(folder, "log").open("wb") as log,
        subprocess.Popen([*COMMAND, "serve", "--port", "0", *options], stderr=log) as server,
    ):
        try:
            while not (found := re.search(r"127\.0\.0\.1:(\d+)", said := Path(log.name).read_text())):
                if server.poll() is not None:
                    raise RuntimeError(f"The server did not start: {said}")
                time.sleep(0.05)
            yield int(found[1])
        finally:
            server.terminate()
            print(Path(log.name).read_text(), file=sys.stderr)


def get(client: HTTPConnection, address: str, expected: int = 200) -> bytes:
    client.request("GET", address)
    return _body(client, address, expected)


def post(client: HTTPConnection, address: str, said: object) -> bytes:
    headers = {"Content-Type": "application/json", "Origin": f"http://{client.host}:{client.port}"}
    client.request("POST", address, json.dumps(said), headers)
    return _body(client, address, 200)


def _body(client: HTTPConnection, address: str, expected: int) -> bytes:
    response = client.getresponse()
    body = response.read()
    if response.status != expected:
        raise HTTPException(f"{address} gave {response.status}: {body[-300:]!r}")
    return body


def milliseconds(action: Callable[..., Any], *arguments: Any) -> float:
    began = time.perf_counter()
    action(*arguments)
    return 1000 * (time.perf_counter() - began)
