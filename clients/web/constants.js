// The server's constants, written by scripts/generate. Do not edit.
export const CLOSE_CODES = {"1007": "not_utf8", "1009": "too_large", "1012": "restarting", "4000": "unavailable", "4001": "rate_limited", "4002": "join_timeout", "4500": "left", "4501": "unauthorized", "4502": "invalid_join", "4503": "removed", "4504": "room_not_found", "4505": "room_full", "4506": "room_locked", "4507": "banned", "4508": "private_server"};
export const EMOTES = ["\ud83d\udc4b", "\ud83d\udc4d", "\ud83d\ude02", "\ud83d\ude31", "\ud83d\udd25", "\ud83d\udc4f"];
export const FIRST_RATING = 1000;
export const MAX_CHAT_LENGTH = 200;
export const MAX_MESSAGE_BYTES = 16384;
export const MAX_PLAYERS = 64;
export const MAX_SEED_LENGTH = 128;
export const MAX_TEAMS = 4;
export const PROVISIONAL_RACES = 10;
export const TRANSFER_LENGTH = 10;
export const TRANSFER_MS = 600000;
