"""The emulator's process: moto on a free loopback port, which it prints, with stubs for what moto lacks."""

import io
import json
import logging
import re
from collections.abc import Iterable
from typing import Any, TypeAlias
from wsgiref.types import StartResponse, WSGIEnvironment

from moto.moto_server.werkzeug_app import DomainDispatcherApplication, create_backend_app
from werkzeug.serving import make_server
from werkzeug.wrappers import Request, Response

Document: TypeAlias = dict[str, Any]
Answer: TypeAlias = tuple[int, Document]

ACCOUNT = "123456789012"
# What the stubs hold, by ARN or by name.
STORE: dict[str, Document] = {}


def main() -> None:
    moto = DomainDispatcherApplication(create_backend_app)

    def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        answer = stub(Request(environ, populate_request=False))
        if answer is None:
            passed_on: Iterable[bytes] = moto(environ, start_response)
            return passed_on
        status, body = answer
        headers = {"X-Amzn-ErrorType": body["__type"]} if "__type" in body else {}
        response = Response(json.dumps(body), status, headers, mimetype="application/json")
        return response(environ, start_response)

    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    server = make_server("127.0.0.1", 0, application, threaded=True)
    print(server.port, flush=True)
    server.serve_forever()


def stub(request: Request) -> Answer | None:
    """The answer to a request, or `None` to leave it to moto."""
    # The emulator is also Terraform's proxy, so a service whose endpoint was not set fails here.
    if request.method == "CONNECT":
        return 403, {}
    if request.path == "/moto-api/reset":
        STORE.clear()
        return None
    scope = re.search(r"/([\w-]+)/aws4_request", request.headers.get("Authorization", ""))
    action = request.headers.get("X-Amz-Target", "").rpartition(".")[2]
    match scope and scope[1]:
        case "imagebuilder":
            return image_builder(request)
        case "codebuild":
            return code_build(action, json.loads(request.data))
        case "ssm":
            request.environ["wsgi.input"] = io.BytesIO(request.data)
            return public_parameter(action, json.loads(request.data))
        case _:
            return None


def arn_of(service: str, resource: str) -> str:
    return f"arn:aws:{service}:us-east-1:{ACCOUNT}:{resource}"


def error(status: int, kind: str, message: str) -> Answer:
    return status, {"__type": kind, "message": message}


def image_builder(request: Request) -> Answer:
    """Create, get and delete. A name and version exist once, and an object in use is kept."""
    operation = re.fullmatch(r"/(Create|Get|Delete)(\w+)", request.path)
    if operation is None:
        return error(400, "InvalidRequestException", f"the stub lacks {request.path}")
    verb, kind = operation.groups()
    key = kind[0].lower() + kind[1:]
    is_component = kind == "Component"
    arn_key = "componentBuildVersionArn" if is_component else f"{key}Arn"
    if verb == "Create":
        body = json.loads(request.data)
        version = body.pop("semanticVersion")
        path = f"{re.sub('([A-Z])', lambda it: '-' + it[1], key)}/{body['name']}/{version}".lower()
        arn = arn_of("imagebuilder", f"{path}/1" if is_component else path)
        if arn in STORE:
            return error(400, "ResourceAlreadyExistsException", f"{arn} exists")
        STORE[arn] = {"platform": "Linux", **body, "arn": arn, "version": version, "owner": ACCOUNT}
        STORE[arn]["dateCreated"] = "2024-03-04T10:15:00.000Z"
        if is_component:
            STORE[arn].update(type="BUILD", encrypted=True)
        return 200, {arn_key: arn}
    arn = request.args[arn_key]
    if arn not in STORE:
        return error(404, "ResourceNotFoundException", arn)
    if verb == "Get":
        return 200, {key: STORE[arn]}
    if any(f'"{arn}"' in json.dumps(other) for name, other in STORE.items() if name != arn):
        return error(400, "ResourceDependencyException", f"{arn} is in use")
    del STORE[arn]
    return 200, {arn_key: arn}


def code_build(action: str, body: Document) -> Answer:
    """Lambda compute has no queue timeout: it is refused on write and absent on read."""

    def arn(name: str) -> str:
        return name if name.startswith("arn:") else arn_of("codebuild", f"project/{name}")

    if action == "BatchGetProjects":
        return 200, {"projects": [STORE[key] for key in map(arn, body["names"]) if key in STORE]}
    key = arn(body["name"])
    if action == "DeleteProject":
        STORE.pop(key, None)
        return 200, {}
    project = {
        "arn": key,
        "projectVisibility": "PRIVATE",
        "cache": {"type": "NO_CACHE"},
        "encryptionKey": arn_of("kms", "alias/aws/s3"),
        "badge": {"badgeEnabled": False},
        "logsConfig": {"cloudWatchLogs": {"status": "ENABLED"}, "s3Logs": {"status": "DISABLED"}},
        **STORE.get(key, {}),
        **body,
    }
    if "LAMBDA" in project["environment"]["type"]:
        if "queuedTimeoutInMinutes" in body:
            message = "Cannot specify queuedTimeoutInMinutes for lambda compute"
            return error(400, "InvalidInputException", message)
        project.pop("queuedTimeoutInMinutes", None)
        project["timeoutInMinutes"] = 15
    STORE[key] = project
    return 200, {"project": project}


def public_parameter(action: str, body: Document) -> Answer | None:
    """Lets a scenario write the parameters that only AWS can."""
    name = body.get("Name", "")
    if not name.startswith("/aws/service/"):
        return None
    if action == "PutParameter":
        version = STORE.get(name, {"Version": 0})["Version"] + 1
        arn = f"arn:aws:ssm:us-east-1::parameter{name}"
        STORE[name] = {**body, "Version": version, "DataType": "text", "ARN": arn}
        return 200, {"Version": version}
    return (200, {"Parameter": STORE[name]}) if action == "GetParameter" and name in STORE else None


if __name__ == "__main__":
    main()
