"""The files in deploy/ agree with the program and with each other."""

from pathlib import Path

import pytest
import yaml

from jobs.schedule.config import Config
from wrenchgraph.cli import main

DEPLOY = Path(__file__).parents[1] / "deploy"


def parsed(arguments):
    return main.commands[arguments[0]].make_context(arguments[0], arguments[1:]).params


def test_kubernetes_starts_each_job_at_the_times_that_status_expects():
    base = DEPLOY / "kubernetes" / "base"
    config, started = Config.read(base), {}
    for cron_job in yaml.safe_load_all((base / "cronjobs.yaml").read_text()):
        (container,) = cron_job["spec"]["jobTemplate"]["spec"]["template"]["spec"]["containers"]
        if job := parsed(container["args"]).get("job"):
            started[job] = cron_job["spec"]["schedule"]
    assert started == {name: job.cron for name, job in config.jobs.items()}
    assert yaml.safe_load((base / "pod.yaml").read_text())["spec"]["timeZone"] == config.timezone.key


@pytest.mark.parametrize("service", ["scheduler", "web"])
def test_compose_runs_real_commands_and_has_no_default_password(service):
    described = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"][service]
    assert parsed(described["command"])
    assert Config.read(DEPLOY).has_step("score")
    for name, value in described["environment"].items():
        assert "PASSWORD" not in name or value.startswith(f"${{{name}:?")
