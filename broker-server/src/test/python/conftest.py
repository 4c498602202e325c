"""Runs the packaged server, and gives each test the official SDK: once synchronous, once asynchronous."""

import asyncio
import itertools
import os
import re
import subprocess
from pathlib import Path

import pytest
from azure.servicebus import ServiceBusClient, ServiceBusMessage
from azure.servicebus.aio import ServiceBusClient as AsyncClient
from azure.servicebus.management import ServiceBusAdministrationClient

from blocking import Blocking
from support import KEY, Server

JAR = Path(__file__).parents[3] / "target" / "pocketbus.jar"
NUMBERS = itertools.count(1)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """At the end, checks that the server stops cleanly and has logged only a wrong key and messages left behind."""
    directory = tmp_path_factory.mktemp("server")
    environment = {name: value for name, value in os.environ.items() if name != "JAVA_TOOL_OPTIONS"}
    with (
        (directory / "log").open("w") as log,
        subprocess.Popen(
            ["java", "-jar", JAR, "--port", "0", "--certificate-dir", directory],
            env=environment | {"POCKETBUS_KEY": KEY},
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
        ) as process,
    ):
        try:
            address = re.match(r"Endpoint=sb://[^;]+:(\d+)", process.stdout.readline())
            assert address, f'The server did not start. Has "mvn package" run? {(directory / "log").read_text()}'
            certificate = directory / "pocketbus.pem"
            # The administration client of 7.14 ignores connection_verify, so its HTTP libraries are told instead.
            os.environ["REQUESTS_CA_BUNDLE"] = os.environ["SSL_CERT_FILE"] = str(certificate)
            yield Server(int(address[1]), certificate)
        finally:
            process.terminate()
    expected = r"(.* Closing drops|.* InvalidSignature:|The explorer is) .*\n"
    assert re.sub(expected, "", (directory / "log").read_text()) == ""
    assert process.returncode == 0


@pytest.fixture(params=["sync", "async"])
def flavour(request):
    return request.param


@pytest.fixture
def build(flavour):
    """Makes a client of the test's flavour from the SDK's two classes for it, and closes it afterwards."""
    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    clients = []

    def from_connection_string(sync_class, async_class, connection_string, **options):
        if flavour == "sync":
            clients.append(sync_class.from_connection_string(connection_string, **options))
        else:
            clients.append(Blocking(async_class, loop).from_connection_string(connection_string, **options))
        return clients[-1]

    yield from_connection_string
    for client in clients:
        client.close()
    loop.close()


@pytest.fixture
def connect(server, build):
    def with_options(connection_string=server.connection_string, **options):
        return build(ServiceBusClient, AsyncClient, connection_string, retry_total=0, **options)

    return with_options


@pytest.fixture
def client(connect):
    return connect()


@pytest.fixture
def admin(server, build):
    # This imports aiohttp, which reads what to trust only once, so it has to wait for the server's certificate.
    from azure.servicebus.aio.management import ServiceBusAdministrationClient as AsyncAdministrationClient

    return build(ServiceBusAdministrationClient, AsyncAdministrationClient, server.tls_connection_string)


@pytest.fixture(scope="session")
def setup(server):
    """The administration client with which the tests make their entities."""
    with ServiceBusAdministrationClient.from_connection_string(server.tls_connection_string) as admin:
        yield admin


@pytest.fixture
def name():
    """A name that no other test uses."""
    return f"entity-{next(NUMBERS)}"


@pytest.fixture
def queue(setup, name):
    return setup.create_queue(name).name


@pytest.fixture
def send(client, name):
    """Sends messages, or bare bodies, to the test's queue or topic."""

    def to_entity(*messages):
        with client.get_queue_sender(name) as sender:
            sender.send_messages([ServiceBusMessage(each) if isinstance(each, str) else each for each in messages])

    return to_entity
