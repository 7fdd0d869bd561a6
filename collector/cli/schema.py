"""The command that prints the formats of users' files."""

import json
from enum import StrEnum
from typing import Annotated

import typer

from analyzer.cli.knowledge import schema_of


class Format(StrEnum):
    NODES = "nodes"
    PLAYBOOK = "playbook"
    CATALOGUE = "catalogue"
    REPORT = "report"


def schema(name: Annotated[Format, typer.Argument(help="Which file.")]) -> None:
    """Print a file format's JSON Schema."""
    from collector import schemas

    own = {Format.NODES: schemas.nodes, Format.PLAYBOOK: schemas.playbook}.get(name)
    document = own() if own else schema_of(name)
    print(json.dumps({"$schema": "https://json-schema.org/draft/2020-12/schema", **document}, indent=2))
