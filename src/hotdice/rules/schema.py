"""A JSON Schema of the rule file as it is written, for editors."""

from typing import Any

from pydantic.json_schema import models_json_schema

from hotdice.rules.format import FAMILIES

Schema = dict[str, Any]
NULL: Schema = {"type": "null"}
MATCHERS = (["faces"], ["alike"], ["dice", "total"], ["nothing"])


def json_schema() -> Schema:
    _, generated = models_json_schema(
        [(model, "validation") for model in FAMILIES.values()], ref_template="#/definitions/{model}"
    )
    parts = generated["$defs"]
    families = {family: parts.pop(model.__name__) for family, model in FAMILIES.items()}
    parts["Combo"]["oneOf"] = [{"required": keys} for keys in MATCHERS]
    parts["Combo"]["dependencies"] = {"dice": ["total"], "total": ["dice"]}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "hotdice rule file",
        "type": "object",
        "properties": _keys_as_written(families),
        "additionalProperties": False,
        "allOf": [
            {"anyOf": [{"required": ["extends"]}, {"required": ["family"]}]},
            *(_family_rules(family, schema) for family, schema in families.items()),
        ],
        "definitions": parts,
    }


def _keys_as_written(families: dict[str, Schema]) -> Schema:
    keys = {key: rule for schema in families.values() for key, rule in schema["properties"].items()}
    combos = keys["combos"]
    return keys | {
        "family": {"description": keys["family"]["description"], "enum": list(families)},
        "extends": {
            "description": "The id of a game to start from: beside this file, or built in.",
            "type": "string",
        },
        "combos": {
            "description": f"{combos['description']} With `extends`, null removes one.",
            "type": "object",
            "additionalProperties": {"anyOf": [combos["additionalProperties"], NULL]},
        },
        **{key: keys[key] | {"type": ["object", "null"]} for key in ("bust_penalty", "values")},
    }


def _family_rules(family: str, schema: Schema) -> Schema:
    """A file of this family uses only its keys, and all the required ones unless it extends."""
    complete = {
        "required": schema["required"],
        "properties": {"combos": {"additionalProperties": {"type": "object"}}},
    }
    return {
        "if": {"required": ["family"], "properties": {"family": {"const": family}}},
        "then": {
            "propertyNames": {"enum": ["extends", *schema["properties"]]},
            "if": {"not": {"required": ["extends"]}},
            "then": complete,
        },
    }
