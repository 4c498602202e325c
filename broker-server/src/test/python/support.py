"""What the tests share, beside their fixtures."""

from dataclasses import dataclass
from pathlib import Path

KEY = "test-key"
PATIENCE = 20


@dataclass
class Server:
    """The running server. It has a key, so that the SDK's signatures are verified on both protocols."""

    port: int
    certificate: Path

    @property
    def tls_connection_string(self):
        return (
            f"Endpoint=sb://localhost:{self.port};SharedAccessKeyName=RootManageSharedAccessKey;SharedAccessKey={KEY}"
        )

    @property
    def connection_string(self):
        return f"{self.tls_connection_string};UseDevelopmentEmulator=true"


def receive(receiver, count=1):
    """Receives exactly this many messages, which the SDK may hand over in several parts."""
    messages = []
    while len(messages) < count:
        more = receiver.receive_messages(count - len(messages), max_wait_time=PATIENCE)
        assert more, f"Only {len(messages)} of {count} messages arrived."
        messages += more
    return messages


def bodies(messages):
    return [str(message) for message in messages]
