"""A python-sc2 bot that plays one episode at the given port, reports its value and policy, and prints what it saw."""

import asyncio
import json
import sys
from types import SimpleNamespace

import aiohttp
from sc2.bot_ai import BotAI
from sc2.client import Client
from sc2.controller import Controller
from sc2.data import Race
from sc2.main import _play_game
from sc2.player import Bot

from elsewise.sc2 import ProxyOutputs

PORT = int(sys.argv[1])


class Raider(BotAI):
    def __init__(self):
        self.outputs = ProxyOutputs(PORT)
        self.armies = []

    async def on_step(self, iteration):
        self.armies.append(self.units.amount)
        assert self.outputs.send(self.state.game_loop, value=self.units.amount, logits=[0, float("-inf")])
        objectives = self.destructables.filter(lambda unit: unit.name in ("Barracks", "Factory"))
        target = (objectives or self.enemy_units or self.enemy_structures).closest_to(self.units.center)
        for unit in self.units:
            unit.attack(target)


async def main():
    player = Bot(Race.Terran, Raider())
    async with aiohttp.ClientSession() as session, session.ws_connect(f"ws://127.0.0.1:{PORT}/sc2api") as socket:
        game_map = SimpleNamespace(name="Assault", relative_path="Assault.SC2Map")
        await Controller(socket, None).create_game(game_map, [player], realtime=False, random_seed=5)
        client = Client(socket)
        result = await _play_game(player, client, realtime=False)
        await client.quit()
    print(json.dumps({"result": result.name, "armies": player.ai.armies}))


asyncio.run(main())
