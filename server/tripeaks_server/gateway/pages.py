"""The web app's pages. They are one document; only its link preview differs."""

import gzip
import html
import io
import json
import re
from datetime import UTC, datetime
from functools import partial
from string import Template

import segno
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from tripeaks_protocol.events import EventSummary
from tripeaks_protocol.refusal import Refusal
from tripeaks_server.domain.identity.names import DELETED_NAME
from tripeaks_server.gateway import assets, spreadsheet
from tripeaks_server.gateway.languages import CATALOG_PATH, Language, best_language
from tripeaks_server.gateway.problems import problem
from tripeaks_server.gateway.requests import Call
from tripeaks_server.service.limits.allowances import QR_CODES, REQUESTS
from tripeaks_server.slices import aside
from tripeaks_server.store.recent import Recent

_NAME = "Tri Peaks Challenge"
_qr_codes: Recent[str, bytes] = Recent(256)
"""The latest drawn, by link. A whole school asks for the same one, and is charged for it once."""
_FELT = "#14503c"
_INSTALL = "/install"
_MANIFEST = "/manifest.json"
_MANIFEST_OF_THIS_PAGE = "/install/manifest.json"
_HASHED = re.compile(r"(?P<hash>[0-9a-f]{16})/(?P<path>.+)")
_ORIGIN = re.compile(r"https?://[\w.:\[\]-]{1,200}", re.ASCII)
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'"
)
PAGE_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cache-Control": "no-cache",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def server_url(request: Request) -> str:
    public_url = request.state.config.current_public_url()
    return public_url or f"{request.url.scheme}://{request.url.netloc}"


def _language(request: Request) -> Language:
    return best_language(request.headers.get("accept-language", ""))


def page(request: Request, preview: str = "home", status: int = 200, **values: str) -> Response:
    """`preview` names the title and the pitch, in the catalogs, and `values` fill them in."""
    app, language = assets.web_app(), _language(request)
    if "game" in values:
        values["game"] = language.say(f"games.{values['game']}.title")
    if values.get("name") == DELETED_NAME:
        values["name"] = language.say("names.former")

    def say(key: str) -> str:
        return html.escape(language.say(key, **values))

    document = Template(app.files["web/index.html"].text).substitute(
        app.addresses(),
        language=language.tag,
        direction=say("language.direction"),
        title=say(f"preview.{preview}.title"),
        pitch=say(f"preview.{preview}.pitch"),
        no_script=say("page.noScript"),
        too_old=say("page.tooOld"),
        not_loaded=say("page.notLoaded"),
        prefix=request.state.config.prefix,
        depth=len([part for part in request.scope["path"].split("/") if part]),
        server=html.escape(server_url(request)),
        manifest=_MANIFEST_OF_THIS_PAGE if request.url.path == _INSTALL else _MANIFEST,
    )
    body, headers = document.encode(), PAGE_HEADERS | {"Vary": "Accept-Encoding, Accept-Language"}
    if assets.takes_gzip(request):
        body, headers["Content-Encoding"] = gzip.compress(body, compresslevel=1), "gzip"
    return HTMLResponse(body, status, headers)


def _fixed_page(path: str, preview: str = "home") -> Route:
    async def answer(request: Request) -> Response:
        return page(request, preview)

    return Route(path, answer)


async def invite_page(request: Request) -> Response:
    call = Call(request)
    try:
        await call.spend(REQUESTS)
        await call.check_code()
        room = await call.service.rooms.view(call.code)
    except Refusal:
        # The page is served all the same: the web app makes the request, and shows the error.
        return page(request)
    host = next((seat.name for seat in room.players if seat.id == room.host), None)
    if host is None:
        return page(request)
    title, game = room.settings.title, room.settings.game
    preview = "club" if title else "room"
    return page(request, preview, name=host, game=game, code=room.code, title=title or "")


async def challenge_page(request: Request) -> Response:
    call = Call(request)
    try:
        await call.spend(REQUESTS)
        challenge = await call.service.challenges.view(call.id, None)
    except Refusal:
        return page(request)
    if challenge.creator is None:
        return page(request, "daily")
    return page(request, "challenge", name=challenge.creator.name, game=challenge.settings.game)


async def event_page(request: Request) -> Response:
    call = Call(request)
    try:
        await call.spend(REQUESTS)
        event = await call.service.standings.summary(call.id)
    except Refusal:
        return page(request)
    return page(request, "event", title=event.title, game=event.settings.game)


async def event_calendar_file(request: Request) -> Response:
    call = Call(request)
    try:
        await call.spend(REQUESTS)
        event = await call.service.standings.summary(call.id)
    except Refusal as refusal:
        return problem(refusal)
    link = f"{server_url(request)}/e/{event.id}"
    calendar = await aside(partial(_calendar, event, link, _language(request)))
    return Response(calendar, 200, {"Cache-Control": "no-cache"}, "text/calendar")


def _calendar(event: EventSummary, link: str, language: Language) -> bytes:
    import icalendar  # Few servers ever need it, so it does not slow their start.

    game = language.say(f"games.{event.settings.game}.title")
    entry = icalendar.Event.new(
        uid=event.id,
        summary=event.title,
        description=f"{language.say('preview.event.pitch', game=game)}\n{link}",
        start=datetime.fromtimestamp(event.starts_at // 1000, UTC),
        end=datetime.fromtimestamp(event.ends_at // 1000, UTC),
        url=link,
        status=icalendar.STATUS.CANCELLED if event.cancelled else icalendar.STATUS.CONFIRMED,
    )
    calendar = icalendar.Calendar.new(prodid=f"-//{_NAME}//EN", subcomponents=[entry])
    return bytes(calendar.to_ical())


async def big_screen_page(request: Request) -> Response:
    """The form for a stream has nothing to press, so it alone may be framed by another site."""
    response = page(request)
    if "stream" in request.query_params:
        policy = response.headers["Content-Security-Policy"]
        response.headers["Content-Security-Policy"] = policy.replace("frame-ancestors 'none'; ", "")
    return response


async def invite_qr_code(request: Request) -> Response:
    """The browser names the origin: behind a proxy, only it knows the server's address."""
    origin = request.query_params.get("origin", "")
    try:
        if not _ORIGIN.fullmatch(origin.removesuffix(request.state.config.prefix)):
            raise Refusal("bad_origin")
        call = Call(request)
        path = f"/r/{call.code}" if "code" in request.path_params else f"/e/{call.id[:64]}"
        link = origin + path
        if (image := _qr_codes.get(link)) is None:
            await call.spend(QR_CODES)
            image = await aside(partial(_qr_code, link))
            _qr_codes.put(link, image)
    except Refusal as refusal:
        return problem(refusal)
    return Response(image, 200, {"Cache-Control": "max-age=86400"}, "image/svg+xml")


def _qr_code(link: str) -> bytes:
    image = io.BytesIO()
    code = segno.make_qr(link)
    code.save(image, kind="svg", border=3, omitsize=True, dark="#10231c", light="#fff")
    return image.getvalue()


async def manifest(request: Request) -> Response:
    """With no `start_url`, an icon opens the address that it was added from, fragment and all."""
    prefix = request.state.config.prefix
    start = {"start_url": prefix + _INSTALL} if request.url.path == _MANIFEST else {}
    image = f"{prefix}{assets.PREFIX}web/images/icon.png"
    icon = {"src": image, "sizes": "512x512", "type": "image/png"}
    fields = {
        "id": f"{prefix}/",
        "scope": f"{prefix}/",
        "name": _NAME,
        "short_name": "Tri Peaks",
        "description": _language(request).say("preview.home.pitch"),
        "display": "standalone",
        "theme_color": _FELT,
        "background_color": _FELT,
        "icons": [icon | {"purpose": "any maskable"}],
    }
    body = json.dumps(fields | start).encode()
    return assets.serve(request, assets.Asset(body, "application/manifest+json"))


async def static_file(request: Request) -> Response:
    """A page from another release asks under another hash. It gets our file, but not to keep."""
    app, path = assets.web_app(), request.path_params["path"]
    hashed = _HASHED.fullmatch(path)
    path = hashed["path"] if hashed else path
    catalog = CATALOG_PATH.fullmatch(path)
    asset = best_language(catalog["tag"]).catalog if catalog else app.files.get(path)
    if asset is None or asset.media_type == "text/html":
        raise HTTPException(404)
    if hashed and hashed["hash"] == app.hash:
        return assets.serve(request, asset, assets.IMMUTABLE)
    return assets.serve(request, asset)


ROUTES = [
    _fixed_page("/"),
    _fixed_page("/how-to-play"),
    Route("/r/{code}", invite_page),
    Route("/r/{code}/screen", big_screen_page),
    _fixed_page("/r/{code}/races", "races"),
    _fixed_page("/r/{code}/table", "table"),
    *spreadsheet.ROUTES,
    Route("/r/{code}/qr.svg", invite_qr_code),
    _fixed_page("/events/new", "plan"),
    Route("/e/{id}", event_page),
    _fixed_page("/e/{id}/screen"),
    Route("/e/{id}/qr.svg", invite_qr_code),
    Route("/e/{id}/event.ics", event_calendar_file),
    Route("/c/{id}", challenge_page),
    _fixed_page("/daily/{game}", "daily"),
    _fixed_page("/seed", "seed"),
    _fixed_page("/seed/{game}", "seed"),
    _fixed_page("/ratings/{game}"),
    _fixed_page("/me"),
    _fixed_page("/move"),
    _fixed_page(_INSTALL),
    Route(_MANIFEST, manifest),
    Route(_MANIFEST_OF_THIS_PAGE, manifest),
    _fixed_page("/replay/{id}", "replay"),
    Route(assets.PREFIX + "{path:path}", static_file),
]
