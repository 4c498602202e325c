import pytest
from azure.servicebus import ServiceBusMessage, TransportType, __version__

from support import receive


@pytest.mark.parametrize("transport", [TransportType.Amqp, TransportType.AmqpOverWebsocket])
def test_a_message_makes_the_round_trip_over_tls(server, connect, queue, transport, flavour):
    if __version__.startswith("7.14.") and (flavour, transport) == ("async", TransportType.Amqp):
        pytest.skip("This client fails by itself over TLS on loopback, when it sets its socket's options.")
    # Over TLS the SDK takes a port only from a custom endpoint.
    client = connect(
        server.tls_connection_string,
        custom_endpoint_address=f"sb://localhost:{server.port}",
        transport_type=transport,
        connection_verify=str(server.certificate),
    )

    assert_round_trip(client, queue)


def test_a_message_makes_the_round_trip_over_a_plain_websocket(server, connect, queue):
    client = connect(
        custom_endpoint_address=f"sb://localhost:{server.port}", transport_type=TransportType.AmqpOverWebsocket
    )

    assert_round_trip(client, queue)


def assert_round_trip(client, queue):
    body = "x" * 100_000
    client.get_queue_sender(queue).send_messages(ServiceBusMessage(body))
    receiver = client.get_queue_receiver(queue)

    [message] = receive(receiver)
    receiver.complete_message(message)

    assert str(message) == body
    assert receiver.peek_messages(1, sequence_number=1) == []
