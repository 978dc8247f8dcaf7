"""Signing up as a guest, renaming, and signing in or out on other devices."""

from tripeaks_protocol.players import (
    Apps,
    Arrival,
    Credentials,
    NewPlayer,
    NewTransfer,
    Player,
    Profile,
    RecoveryCode,
    Revocation,
    Transfer,
)
from tripeaks_protocol.refusal import Refusal
from tripeaks_protocol.text import clean_room_code, is_room_code
from tripeaks_server.domain.identity import recovery
from tripeaks_server.domain.identity.accounts import Kind, refuse_a_load_tester
from tripeaks_server.domain.identity.blocklist import Blocklist
from tripeaks_server.domain.identity.names import check_not_reserved
from tripeaks_server.service.identity import admission
from tripeaks_server.store.identity.players import scope_of, token_field, token_of
from tripeaks_server.store.identity.transfers import TRANSFER_MS, Handover
from tripeaks_server.store.keys import new_secret
from tripeaks_server.store.store import Store


class Players:
    def __init__(self, store: Store, blocklist: Blocklist) -> None:
        self._store = store
        self._blocklist = blocklist

    async def sign_up(
        self, asked: NewPlayer, key: str | None, load_test: bool, address: str | None = None
    ) -> Credentials:
        self._check_name(asked.name)
        await admission.check_address(self._store, address)
        kind = Kind.LOAD_TESTER if load_test else Kind.BOT if asked.bot else Kind.PERSON
        return await self._store.players.create(asked.name, kind, key, address)

    async def authenticate(
        self, token: str | None, address: str | None = None, *, even_if_banned: bool = False
    ) -> Player:
        if not token:
            raise Refusal("token_needed")
        if even_if_banned:
            return await admission.identify(self._store, token.strip())
        return await admission.admit(self._store, token.strip(), address)

    def check_full_scope(self, token: str) -> None:
        if scope_of(token) != "full":
            raise Refusal("token_only_plays")

    async def apps(self, player: str) -> Apps:
        return Apps(apps=await self._store.players.apps(player))

    async def revoke_app(self, player: str, app: str) -> Revocation:
        return Revocation(revoked=await self._store.players.revoke_app(player, app))

    async def profile(self, player: Player) -> Profile:
        has_code = await self._store.recovery.exists(player.id)
        return Profile(id=player.id, name=player.name, bot=player.bot, has_recovery_code=has_code)

    async def rename(self, player: Player, name: str) -> Profile:
        self._check_name(name)
        await self._store.players.rename(player.id, name)
        return await self.profile(player.model_copy(update={"name": name}))

    def _check_name(self, name: str) -> None:
        check_not_reserved(name)
        self._blocklist.check("name", name)

    async def revoke(self, token: str) -> Revocation:
        return Revocation(revoked=await self._store.players.revoke(token))

    async def revoke_others(self, token: str) -> Revocation:
        return Revocation(revoked=await self._store.players.revoke_others(token))

    async def offer_transfer(
        self, player: str, token: str, asked: NewTransfer, key: str | None
    ) -> Transfer:
        room, scope = asked.room, asked.scope or "full"
        if room is not None and not is_room_code(clean_room_code(room)):
            raise Refusal("not_a_room_code", room=room)
        expires_at = await self._store.now() + TRANSFER_MS
        offer = Handover(
            player,
            token_field(token),
            room and clean_room_code(room),
            new_secret(),
            expires_at,
            scope=scope,
            app_name=asked.name if scope == "play" else None,
        )
        code, first = await self._store.transfers.create(offer, token, key or new_secret())
        return Transfer(code=code, expires_at=first.expires_at)

    async def new_recovery_code(self, player: Player, token: str, key: str | None) -> RecoveryCode:
        refuse_a_load_tester(player, "have a recovery code")
        code = await self._store.recovery.replace(player.id, token, key or new_secret())
        if code is None:
            raise Refusal("token_revoked")
        return RecoveryCode(code=recovery.in_groups(code))

    async def add_device(self, typed: str, key: str | None, address: str | None) -> Arrival:
        """Signs a device in, by a recovery code or a transfer's."""
        await admission.check_address(self._store, address)
        secret = key or new_secret()
        if code := recovery.read(typed):
            return await self._recover(code, secret)
        code = clean_room_code(typed)
        if len(code) != recovery.TRANSFER_LENGTH:
            raise Refusal(
                "code_wrong_length",
                recovery=recovery.LENGTH,
                transfer=recovery.TRANSFER_LENGTH,
                length=len(code),
            )
        return await self._claim_transfer(code, secret)

    async def _recover(self, code: str, secret: str) -> Arrival:
        if token := await self._store.recovery.redeem(code, secret, await self._store.now()):
            await self._store.players.make_room_for(token)
            if player := await self._store.players.find(token):
                return Arrival(player=player, token=token, room=None)
        # A typo changes whose code it is, so a code that leads to a player was typed correctly.
        was_typed_rightly = await self._store.players.existing([recovery.player_of(code)])
        raise Refusal("recovery_code_replaced" if was_typed_rightly else "recovery_code_wrong")

    async def _claim_transfer(self, code: str, secret: str) -> Arrival:
        players = self._store.players
        handover = await self._store.transfers.claim(code, secret)
        # A code dies with the token that made it, or revoking a stolen token would not be enough.
        if handover and await players.holds(handover.player, handover.offered_by):
            token = token_of(handover.player, secret, handover.nonce, handover.scope)
            if not handover.delivered:
                await players.add_token(token, handover.app_name)
                await self._store.transfers.mark_delivered(code, handover)
            if player := await players.find(token):
                return Arrival(player=player, token=token, room=handover.room, scope=handover.scope)
        raise Refusal("transfer_code_wrong")
