"""A table of REST routes whose handlers return wire models."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass

from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from tripeaks_server.gateway.problems import as_refusal, problem
from tripeaks_server.gateway.requests import Call

Handler = Callable[[Call], Awaitable[BaseModel]]


@dataclass(frozen=True)
class Endpoint:
    method: str
    path: str
    handler: Handler
    status: int = 200

    async def answer(self, request: Request) -> Response:
        try:
            model = await self.handler(Call(request))
        except Exception as error:
            return problem(as_refusal(error))
        headers = {"Cache-Control": "no-store"}
        return Response(model.model_dump_json(), self.status, headers, "application/json")


def routes(endpoints: Iterable[Endpoint]) -> list[Route]:
    """One route a path, so that a 405 lists all of its methods."""
    by_path: dict[str, dict[str, Endpoint]] = {}
    for endpoint in endpoints:
        by_path.setdefault(endpoint.path, {})[endpoint.method] = endpoint
    return [_route(path, by_method) for path, by_method in by_path.items()]


def _route(path: str, by_method: dict[str, Endpoint]) -> Route:
    async def answer(request: Request) -> Response:
        return await by_method[request.method.replace("HEAD", "GET")].answer(request)

    return Route(path, answer, methods=list(by_method))
