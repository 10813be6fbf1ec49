"""What the server has not yet acknowledged: in memory up to a bound, then in the spool, then dropped and counted."""

import threading
from collections import deque
from dataclasses import dataclass

from ..errors import say
from .spool import Spool
from .wire import Message, pack


@dataclass(slots=True)
class Batch:
    seq: int
    count: int
    size: int
    data: bytes | None
    offset: int = 0


class Outbox:
    """The training thread only puts and drops, which never wait for the socket or the disk."""

    def __init__(self, spool: Spool, limit: float) -> None:
        self.spool = spool
        self.dropped = 0
        self.interrupted = False
        """The training was cut short."""
        self.policy: bytes | None = None
        """The newest policy message that has no result. An older one is not worth keeping."""
        self.fingerprint: list[float] | None = None
        """Of the agent's newest weights."""
        self._policy_request = 0
        self._limit = limit
        self._batches: deque[Batch] = deque()
        self.seq = self.acknowledged = 0
        self._held = 0
        self._counting = threading.Lock()
        self._disk = threading.Lock()
        self._spiller: threading.Thread | None = None
        self._spooled_policy: tuple[bytes | None, int] = None, 0
        self._sealed = False

    @property
    def crowded(self) -> bool:
        return self._held > self._limit / 2

    @property
    def busy(self) -> bool:
        """A producer that can wait should, so that nothing is spooled."""
        return self._held > self._limit / 4

    def put(self, steps: Message) -> None:
        data = pack({"type": "steps", "seq": self.seq + 1, "dropped": self.dropped, "steps": steps})
        if self._held and self._held + len(data) > self._limit:
            self.drop(steps["count"], "the server is not taking them, and the queue is full")
        else:
            self.seq += 1
            with self._counting:
                self._held += len(data)
                self._batches.append(Batch(self.seq, steps["count"], len(data), data))
        # The link's thread cannot do this while a stalled server holds it in a write.
        if self.crowded and not (self._spiller and self._spiller.is_alive()):
            self._spiller = threading.Thread(target=self.spill, name="elsewise spool", daemon=True)
            self._spiller.start()

    def put_policy(self, request: int, message: bytes) -> None:
        with self._counting:
            self._policy_request, self.policy = request, message

    def acknowledge_policy(self, request: int) -> None:
        with self._counting:
            if request == self._policy_request:
                self.policy = None

    def drop(self, count: int, cause: str | None = None) -> None:
        with self._counting:
            first = self.dropped == 0
            self.dropped += count
        if first and cause:
            say(f"dropping steps, and counting them: {cause}")

    def after(self, seq: int) -> tuple[int, bytes] | None:
        """The next batch to send, and its number."""
        with self._disk:
            while (batch := self._find(seq + 1)) and not self._sealed:
                if data := batch.data or self.spool.read(batch.offset, batch.size):
                    return batch.seq, data
                self.drop(batch.count, f"{self.spool.path} can no longer be read")
                seq, batch.count = batch.seq, 0
            return None

    def refuse(self, seq: int, cause: str) -> None:
        with self._disk:
            if (batch := self._find(seq)) and batch.seq == seq:
                self.drop(batch.count, cause)
                batch.count = 0

    def acknowledge(self, seq: int) -> None:
        with self._disk:
            if self._sealed:
                return
            self.acknowledged = seq
            with self._counting:
                while self._batches and self._batches[0].seq <= seq:
                    batch = self._batches.popleft()
                    self._held -= batch.size if batch.data else 0
            if self.spool.size and (not self._batches or self._batches[0].data):
                self.spool.discard()
                self._spooled_policy = None, 0

    def abandon(self) -> None:
        """For a run that takes no more steps."""
        if batches := list(self._batches):
            self.drop(sum(batch.count for batch in batches))
            self.acknowledge(batches[-1].seq)

    def spill(self, with_policy: bool = False) -> None:
        """Moves batches from memory to the spool, oldest first, while it has room."""
        with self._disk:
            if not self._sealed and self._spill_batches():
                # A killed job should leave a witness too. Policies after the first may take only a tenth of the file.
                policy, (_, at) = self.policy, self._spooled_policy
                if policy and (with_policy or not at or self.spool.size - at > 10 * len(policy)):
                    self._spill_policy()

    def finish_message(self, request: int) -> Message:
        return {"type": "finish", "id": request, "dropped": self.dropped, "interrupted": self.interrupted or None}

    def seal(self) -> None:
        """Leaves what is undelivered in the spool, and drops the steps that do not fit. The policy always has room."""
        if locked := self._disk.acquire(timeout=5):
            self._spill_policy(past_limit=True)
            self._spill_batches()
        self._sealed = True
        if self.policy and self.policy is not self._spooled_policy[0]:
            say(f"the final policy is lost: it reached neither the server nor {self.spool.path}")
        self.drop(sum(batch.count for batch in list(self._batches) if batch.data))
        if locked:
            if self.spool.size and self.fingerprint:
                self.spool.append(pack({"type": "fingerprint", "id": 0, "fingerprint": self.fingerprint}))
            if self.spool.size:
                self.spool.append(pack(self.finish_message(0)))
            self._batches.clear()
            self._disk.release()

    def _find(self, seq: int) -> Batch | None:
        with self._counting:
            index = max(0, seq - self._batches[0].seq) if self._batches else 0
            return self._batches[index] if index < len(self._batches) else None

    def _spill_batches(self) -> bool:
        for batch in list(self._batches):
            if batch.data:
                if (offset := self.spool.append(batch.data)) is None:
                    return False
                batch.offset, batch.data = offset, None
                with self._counting:
                    self._held -= batch.size
        return True

    def _spill_policy(self, past_limit: bool = False) -> None:
        if (policy := self.policy) and policy is not self._spooled_policy[0] and self.spool.append(policy, past_limit):
            self._spooled_policy = policy, self.spool.size
