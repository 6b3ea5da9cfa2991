"""The Prometheus metrics. No metric names a user, so any key may read them."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from wakeful.cognition.types.trace import Trace


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Histogram("wakeful_request_seconds", "Requests.", ["route", "status"], registry=registry)
        self.turns_running = Gauge("wakeful_turns_running", "Turns in progress.", registry=registry)
        self.heartbeat_errors = Counter("wakeful_heartbeat_errors", "Heartbeats that failed.", registry=registry)
        self._episodes = Counter("wakeful_episodes", "Episodes that ended.", ["outcome"], registry=registry)
        self._calls = Counter("wakeful_model_calls", "Model calls of those episodes.", registry=registry)
        self._tokens = Counter("wakeful_tokens", "Tokens of those episodes.", registry=registry)

    def watch(self, user: str, node: str, trace: Trace) -> None:
        if node != "end" or not trace.outcome:
            return
        self._episodes.labels(trace.outcome).inc()
        if trace.outcome != "awaiting_approval":  # that episode will end again, and its trace will repeat these calls
            self._calls.inc(len(trace.calls))
            self._tokens.inc(trace.tokens)
