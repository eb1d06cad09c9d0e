"""The API's description. FastAPI knows the requests; the answers are msgspec's types, which it does not."""

from typing import Any

import msgspec
from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi

from ontodoc.web.rendering import VERSION

_components: dict[str, Any] = {}


def gives(type_: Any) -> dict[str, Any]:
    """A route's options, for one that answers with this type as JSON."""
    (schema,), components = msgspec.json.schema_components([type_], ref_template="#/components/schemas/{name}")
    _components.update(components)
    return {"responses": {200: {"content": {"application/json": {"schema": schema}}}}}


def files(part: str) -> dict[str, Any]:
    """Describes a body that a route parses by itself, once it knows that the sender may upload."""
    form = {"type": "object", "required": [part], "properties": {part: {"type": "string", "format": "binary"}}}
    return {"requestBody": {"required": True, "content": {"multipart/form-data": {"schema": form}}}}


def texts(field: str) -> dict[str, Any]:
    """Like `files`, for a form's field that may be repeated."""
    values = {"type": "array", "items": {"type": "string"}}
    form = {"type": "object", "required": [field], "properties": {field: values}}
    return {"requestBody": {"required": True, "content": {"application/x-www-form-urlencoded": {"schema": form}}}}


def description(app: FastAPI, address: str) -> dict[str, Any]:
    if not app.openapi_schema:
        app.openapi_schema = schema = get_openapi(title="OntoDoc", version=VERSION, routes=app.routes)
        schema["components"]["schemas"] |= _components
        schema["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        schema["security"] = [{"token": []}]
    return app.openapi_schema | {"servers": [{"url": address}]}
