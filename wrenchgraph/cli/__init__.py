"""The `wrenchgraph` command. Each command is a thin call of `Plant`, imported only once it runs."""

from typing import Any

import click

from wrenchgraph.cli import backtest, demo, export, failures, ingest, materials, status, training
from wrenchgraph.cli.options import home_option
from wrenchgraph.cli.output import printable
from wrenchgraph.errors import WrenchgraphError, public_errors


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            with public_errors():
                return super().invoke(context)
        except WrenchgraphError as error:
            raise click.ClickException(printable(error)) from error

    def list_commands(self, context: click.Context) -> list[str]:
        return list(self.commands)  # in the order of use, not of the alphabet


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="wrenchgraph")
@home_option
def main() -> None:
    """Rank each machine's likeliest failures and each part's best materials.

    The graph is embedded in the workspace folder or, with NEO4J_URI set, is that Neo4j.
    """


for command in (
    demo.demo,
    ingest.ingest,
    training.refresh,
    training.train,
    training.score,
    failures.failures,
    materials.materials,
    backtest.backtest,
    export.export,
    status.status,
    ingest.unload,
):
    main.add_command(command)
