"""What comes back for a question: NumPy for programs, and a picture, a sentence and a table for people."""

import base64
import os
from collections.abc import Callable
from html import escape
from typing import Any

from .errors import ElsewiseError
from .spaces import Layout, parts
from .video import Film, Video

_EVIDENCE = {
    "agent": "Checked against the agent",
    "recorded": "A recorded frame",
    "model": "Predicted by the model only",
}


class Answer(dict[str, Any]):
    """As a dict, it is the answer exactly as `elsewise explain` prints it."""

    def __init__(
        self,
        data: dict[str, Any],
        layout: Layout,
        draw: Callable[[dict[str, Any]], str] | None,
        film: Film | None = None,
    ) -> None:
        super().__init__(data)
        self._layout, self._draw = layout, draw
        self._video = Video(film)
        self.found: bool = data["found"]
        self.text: str = data["text"]
        self.evidence: str | None = data.get("evidence")
        self.policy: int | None = data.get("policy_version")
        """The version of the policy that the answer is about."""
        self.note: str | None = data.get("acted", {}).get("note")
        """Says so if that policy would not have acted as the one that took the step."""
        self.before: dict[str, float] = data["before"]
        self.after: dict[str, float] = data.get("after", {})
        self.changes: list[dict[str, Any]] = data.get("changes", [])
        self.observation: Any = _arrays(layout, data["observation"]) if self.found else None
        """As the environment would have given it: NumPy arrays, in dicts and tuples where the space has them."""
        self.history: list[Any] = [_arrays(layout, earlier) for earlier in data.get("history", [])]
        """For an agent with memory: the observations that replace those just before the step, oldest first."""
        own = ("alternatives", "history", "earlier", "path", "consequences")
        shared = {key: value for key, value in data.items() if key not in own}
        self.alternatives = [Answer(shared | other, layout, draw, film) for other in data.get("alternatives", [])]

    def picture(self) -> str:
        """The actual and the counterfactual scene, as SVG."""
        if not self._draw:
            raise ElsewiseError("a copy of an answer has no server to draw it", "unavailable")
        return self._draw(dict(self))

    def save(self, path: "str | os.PathLike[str]") -> None:
        """Saves both futures of a rescue, or of an answer with consequences, as an animated .gif or .webp."""
        self._video.save(dict(self), path)

    def __reduce__(self) -> tuple[Any, ...]:
        """A connection cannot be copied or pickled, and pandas copies what it is given."""
        return Answer, (dict(self), self._layout, None)

    def __repr__(self) -> str:
        if not self.found:
            return f"{self.text}\n{self._source()}"
        rows = [row for table in self._tables() for row in table]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = [f"{name:<{widths[0]}}  {was:>{widths[1]}}  {would:>{widths[2]}}" for name, was, would in rows]
        return "\n".join([self.text, *lines, *self._consequences(), self._source()])

    def _repr_html_(self) -> str:
        try:
            # The picture is headed by the sentence. As an image, nothing in it can run in the notebook.
            source = f"data:image/svg+xml;base64,{base64.b64encode(self.picture().encode()).decode()}"
            head = f'<img alt="{escape(self.text)}" src="{source}">'
        except ElsewiseError:
            head = f"<p>{escape(self.text)}</p>"
        if not self.found:
            return f"<div>{head}<small>{escape(self._source())}</small></div>"
        rows = [
            "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row) + "</tr>"
            for table in self._tables()
            for tag, row in zip(["th"] + ["td"] * len(table), table, strict=False)
        ]
        played = "".join(f"<p>{escape(text)}</p>" for text in self._consequences())
        played += self._video.html(dict(self)) if {"before", "after"} <= set(self.get("consequences", ())) else ""
        return f"<div>{head}<table>{''.join(rows)}</table>{played}<small>{escape(self._source())}</small></div>"

    def _consequences(self) -> list[str]:
        return [self["consequences"]["text"]] if "consequences" in self else []

    def _tables(self) -> list[list[tuple[str, str, str]]]:
        earlier = self.get("earlier", {"steps": 0, "changes": []})
        when = f", {earlier['steps']} {'step' if earlier['steps'] == 1 else 'steps'} earlier"
        changes = [
            (_change_name(change) + suffix, _cell(change.get("from")), _cell(change.get("to")))
            for suffix, listed in ((when, earlier["changes"]), ("", self.changes))
            for change in listed
        ]
        sources = {} if self.evidence == "model" else self.get("after_evidence", {})
        outcomes = [
            (f"{name} (predicted)" if sources.get(name) == "model" else name, _cell(value), _cell(self.after.get(name)))
            for name, value in self.before.items()
        ]
        return [[("Change", "actual", "counterfactual"), *changes], [("Outcome", "", ""), *outcomes]]

    def _source(self) -> str:
        acted = self.get("acted", {}).get("policy", self.policy)
        who = "the agent that was given" if self.policy is None else f"policy {self.policy}"
        who += "" if acted == self.policy else f"; policy {acted} took this step"
        source = f"{_EVIDENCE[self.evidence]} ({who})" if self.evidence else f"About {who}"
        source += ", cut short by the deadline" if self.get("timed_out") else ""
        return f"{source}. {self.note}" if self.note else source


def _change_name(change: dict[str, Any]) -> str:
    notes = [] if change["kind"] == "feature" else [change["kind"]]
    notes += ["incidental"] if change.get("incidental") else []
    return f"{change['name']} ({', '.join(notes)})" if notes else str(change["name"])


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return f"row {value[0]}, column {value[1]}"
    return "" if value is None else f"{value:.4g}"


def _arrays(layout: Layout, observation: Any) -> Any:
    leaves = []
    for path, _ in parts(layout.space):
        leaves.append(observation)
        for key in path:
            leaves[-1] = leaves[-1][key]
    return layout.join(rows[0] for rows in layout.typed(leaves))
