"""Harmless names, for a room whose host would rather not show those that people chose."""

from functools import lru_cache
from random import Random

from tripeaks_protocol.players import Player

_ADJECTIVES = """
    Amber Bold Brave Breezy Bright Brisk Calm Cheery Clever Coral Cosmic Cosy Crimson Curious
    Dapper Daring Eager Fair Fearless Fleet Friendly Frosty Gallant Gentle Glad Golden Grand Happy
    Hardy Honest Jade Jolly Keen Kind Lively Loyal Lucky Lunar Merry Mighty Misty Nimble Noble
    Patient Peppy Plucky Polar Proud Quick Quiet Radiant Rapid Royal Scarlet Sharp Silver Snowy
    Solar Speedy Starry Steady Sunny Swift Wise
"""
_ANIMALS = """
    Alpaca Antelope Badger Bison Caribou Cheetah Condor Coyote Crane Dingo Dolphin Dove Eagle Egret
    Elk Falcon Finch Flamingo Gazelle Gecko Giraffe Hare Hawk Hedgehog Heron Ibex Ibis Impala
    Jaguar Kestrel Kiwi Koala Lark Lemur Leopard Lion Llama Lynx Macaw Marmot Meerkat Narwhal
    Ocelot Orca Osprey Otter Owl Panda Panther Pelican Penguin Puffin Puma Raven Robin Salmon
    Sparrow Swan Tiger Toucan Wolf Wombat Wren Zebra
"""


@lru_cache(maxsize=4096)
def name_in(place: str, player: str) -> str:
    """A player's generated name, by a room's code or an event's id. It never changes there."""
    chance = Random(f"{place} {player}")
    return " ".join(chance.choice(words.split()) for words in (_ADJECTIVES, _ANIMALS))


def disguised(place: str, player: Player) -> Player:
    return Player(id=player.id, name=name_in(place, player.id), bot=player.bot)
