import random

import msgpack
import pytest

from elsewise.transport.outbox import Outbox
from elsewise.transport.spool import Spool
from elsewise.transport.wire import pack, unpack


@pytest.mark.parametrize("seed", range(30))
def test_every_step_is_stored_once_in_order_or_spooled_or_counted(tmp_path, notices, seed):
    """A simulated server takes batches, acknowledges some and loses its connection, in any order."""
    chance = random.Random(seed)
    spool = Spool(tmp_path / "spool/file", pack({"type": "open"}), chance.choice([0, 2000, 1e6]))
    outbox = Outbox(spool, chance.choice([0, 1000, 1e6]))
    stored, sent, total = {}, 0, 0
    for _ in range(200):
        event = chance.choice(["put", "put", "send", "send", "acknowledge", "spill", "reconnect"])
        if event == "put":
            count = chance.randint(1, 200)
            outbox.put({"count": count, "first": total, "padding": bytes(count)})
            total += count
        elif event == "send" and (batch := outbox.after(sent)):
            sent, steps = batch[0], unpack(batch[1])["steps"]
            assert stored.setdefault(sent, steps) == steps
        elif event == "acknowledge":
            outbox.acknowledge(chance.randint(0, sent))
        elif event == "spill":
            outbox.spill()
        elif event == "reconnect":
            sent = max(stored, default=0)
            outbox.acknowledge(sent)
        assert spool.size <= spool._limit
    outbox.acknowledge(max(stored, default=0))
    outbox.seal()

    spooled = msgpack.Unpacker()
    spooled.feed(spool.read(0, spool.size))
    stored |= {message["seq"]: message["steps"] for message in spooled if message["type"] == "steps"}
    firsts = [stored[seq]["first"] for seq in sorted(stored)]
    assert firsts == sorted(set(firsts))
    assert sum(steps["count"] for steps in stored.values()) + outbox.dropped == total
    assert len(notices.matching("dropping steps")) <= 1
