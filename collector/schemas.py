"""JSON Schemas of the files that users write and platforms read, from the models themselves."""

from typing import Any

from collector.inventory import Inventory, Node
from collector.playbook import Playbook, Step


def _or_a_string(schema: dict[str, Any]) -> dict[str, Any]:
    return {"anyOf": [{"type": "string"}, schema]}


def nodes() -> dict[str, Any]:
    node, long_form = Node.model_json_schema(), Inventory.model_json_schema()
    paths = node["properties"]["paths"]
    paths["additionalProperties"] = _or_a_string(paths["additionalProperties"])
    node["properties"]["port"] = _or_a_string(node["properties"]["port"])
    definitions = node.pop("$defs") | {"Node": node}
    listed = {"type": "array", "minItems": 1, "items": {"$ref": "#/$defs/Node"}}
    long_form["properties"] |= {"nodes": listed, "defaults": node | {"required": []}}
    return {"title": "nodes.json", "$defs": definitions, "anyOf": [listed, long_form]}


def playbook() -> dict[str, Any]:
    schema = Playbook.model_json_schema()
    properties = schema["$defs"][Step.__name__]["properties"]
    properties |= {name: _or_a_string(properties[name]) for name in ("run", "fetch", "only", "skip")}
    listed = {"type": "array", "items": {"$ref": f"#/$defs/{Step.__name__}"}}
    return {"title": "playbook", "$defs": schema.pop("$defs"), "anyOf": [listed, schema]}
