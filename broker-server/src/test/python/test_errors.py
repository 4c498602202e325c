from datetime import timedelta

import pytest
from azure.servicebus import ServiceBusMessage, ServiceBusReceiveMode
from azure.servicebus.amqp import AmqpAnnotatedMessage
from azure.servicebus.exceptions import (
    MessageLockLostError,
    MessageNotFoundError,
    MessageSizeExceededError,
    MessagingEntityDisabledError,
    MessagingEntityNotFoundError,
    ServiceBusAuthenticationError,
    ServiceBusError,
)

from support import KEY, receive


def test_a_missing_entity_is_not_found(client):
    with pytest.raises(MessagingEntityNotFoundError):
        client.get_queue_sender("absent").send_messages(ServiceBusMessage("x"))
    with pytest.raises(MessagingEntityNotFoundError):
        receive(client.get_queue_receiver("absent"))


def test_a_disabled_queue_says_so(setup, name, send):
    queue = setup.create_queue(name)
    setup.update_queue(queue, status="SendDisabled")

    with pytest.raises(MessagingEntityDisabledError):
        send("x")


def test_an_oversized_message_is_refused(client, queue):
    with pytest.raises(MessageSizeExceededError):
        client.get_queue_sender(queue).send_messages(ServiceBusMessage(b"x" * 300_000))


def test_a_session_queue_refuses_a_message_without_a_session_id(setup, name, send):
    setup.create_queue(name, requires_session=True)

    with pytest.raises(ServiceBusError, match="(?i)session"):
        send("x")


def test_a_session_queue_refuses_a_plain_receiver_in_azures_words(client, setup, name):
    setup.create_queue(name, requires_session=True)

    with pytest.raises(ServiceBusError, match="entity that requires sessions to create a non-sessionful"):
        receive(client.get_queue_receiver(name))


def test_a_content_type_or_annotation_name_beyond_ascii_is_refused(queue, send):
    with pytest.raises(ServiceBusError, match="ASCII"):
        send(ServiceBusMessage("x", content_type="text/é"))
    with pytest.raises(ServiceBusError, match="ASCII"):
        send(AmqpAnnotatedMessage(data_body=b"x", annotations={"clé": 1}))


def test_renewing_after_the_lock_has_expired_is_lock_lost(client, setup, name, send):
    setup.create_queue(name, lock_duration=timedelta(seconds=1))
    send("x")
    slow = client.get_queue_receiver(name)
    [message] = receive(slow)

    receive(client.get_queue_receiver(name, receive_mode=ServiceBusReceiveMode.RECEIVE_AND_DELETE))

    with pytest.raises(MessageLockLostError, match="The lock supplied is invalid"):
        slow.renew_message_lock(message)


def test_a_number_that_was_not_deferred_is_not_found(client, queue, send):
    send("x")

    with pytest.raises(MessageNotFoundError):
        client.get_queue_receiver(queue).receive_deferred_messages(1)


def test_a_wrong_key_is_refused(server, connect, queue):
    stranger = connect(server.connection_string.replace(KEY, "guess"))

    with pytest.raises(ServiceBusAuthenticationError):
        stranger.get_queue_sender(queue).send_messages(ServiceBusMessage("x"))
