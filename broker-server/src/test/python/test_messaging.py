import uuid
from datetime import UTC, datetime, timedelta

from azure.servicebus import ServiceBusMessage, ServiceBusMessageState, ServiceBusReceiveMode, ServiceBusSubQueue
from azure.servicebus.amqp import AmqpAnnotatedMessage, AmqpMessageBodyType
from azure.servicebus.exceptions import MessageSizeExceededError

from support import bodies, receive

DELETE = ServiceBusReceiveMode.RECEIVE_AND_DELETE


def test_a_message_keeps_its_fields_and_the_types_of_its_properties(client, queue, send):
    fields = {
        "message_id": "order-1",
        "correlation_id": "basket-1",
        "subject": "Größe",
        "to": "warehouse",
        "reply_to": "replies",
        "reply_to_session_id": "r",
        "content_type": "text/plain",
        "partition_key": "k",
        "time_to_live": timedelta(hours=1),
    }
    properties = {"text": "é", "count": 2, "price": 1.5, "rush": True, "id": uuid.UUID(int=7)}
    send(ServiceBusMessage("x", application_properties=properties, **fields))

    [message] = receive(client.get_queue_receiver(queue))

    assert {field: getattr(message, field) for field in fields} == fields
    # The SDK reads every string as bytes.
    assert message.application_properties == {
        name.encode(): value.encode() if isinstance(value, str) else value for name, value in properties.items()
    }
    assert (message.sequence_number, message.delivery_count) == (1, 0)
    assert message.expires_at_utc == message.enqueued_time_utc + timedelta(hours=1)


def test_each_kind_of_body_survives(client, queue, send):
    send(
        AmqpAnnotatedMessage(data_body=[b"a", b"b"]),
        AmqpAnnotatedMessage(value_body={b"k": [1, 2.5]}),
        AmqpAnnotatedMessage(sequence_body=[[1], [2, 3]]),
        ServiceBusMessage(None),
        ServiceBusMessage(b"x" * 200_000),
    )

    data, value, sequence, nothing, large = receive(client.get_queue_receiver(queue), 5)

    assert list(data.body) == [b"a", b"b"]
    assert value.body == {b"k": [1, 2.5]}
    assert list(sequence.body) == [[1], [2, 3]]
    assert (nothing.body_type, nothing.body) == (AmqpMessageBodyType.VALUE, None)
    assert b"".join(large.body) == b"x" * 200_000


def test_a_batch_filled_to_its_limit_is_accepted_and_arrives_in_order(client, queue):
    with client.get_queue_sender(queue) as sender:
        batch = sender.create_message_batch()
        try:
            while True:
                batch.add_message(ServiceBusMessage(str(len(batch)).ljust(5_000)))
        except MessageSizeExceededError:
            sender.send_messages(batch)

    messages = receive(client.get_queue_receiver(queue, receive_mode=DELETE), len(batch))

    assert [int(body) for body in bodies(messages)] == list(range(len(batch)))


def test_a_received_message_is_sent_again_as_it_is(client, queue, send):
    send(ServiceBusMessage("x", message_id="m", partition_key="k"))
    receiver = client.get_queue_receiver(queue)

    send(*receive(receiver))

    [copy] = receive(receiver)
    assert (str(copy), copy.message_id, copy.partition_key, copy.sequence_number) == ("x", "m", "k", 2)
    assert copy.time_to_live is None


def test_a_time_to_live_too_long_for_the_header_shows_in_the_expiry(client, setup, name, send):
    setup.create_queue(name, default_message_time_to_live=timedelta(days=100))
    send("x")

    [message] = receive(client.get_queue_receiver(name))

    properties = message.raw_amqp_message.properties
    assert timedelta(milliseconds=properties.absolute_expiry_time - properties.creation_time) == timedelta(days=100)


def test_a_message_that_is_received_and_deleted_has_no_trace_of_a_lock(client, queue, send, setup):
    send("x")

    [message] = receive(client.get_queue_receiver(queue, receive_mode=DELETE))

    assert (message.lock_token, message.enqueued_sequence_number) == (None, None)
    assert message.raw_amqp_message.delivery_annotations == {}
    assert set(message.raw_amqp_message.annotations) == {b"x-opt-enqueued-time", b"x-opt-sequence-number"}
    assert setup.get_queue_runtime_properties(queue).active_message_count == 0


def test_a_receiver_still_works_after_a_receive_that_found_nothing(client, queue, send):
    with client.get_queue_receiver(queue) as receiver:
        assert receiver.receive_messages(5, max_wait_time=0.5) == []

        send("x")

        assert bodies(receive(receiver)) == ["x"]


def test_iterating_with_prefetch_gives_every_message(client, queue, send):
    send(*map(str, range(30)))
    messages = iter(client.get_queue_receiver(queue, prefetch_count=10))

    assert [str(next(messages)) for _ in range(30)] == [str(number) for number in range(30)]


def test_an_abandoned_message_returns_with_its_count_and_completing_removes_it(client, queue, send):
    send("x")
    receiver = client.get_queue_receiver(queue)

    receiver.abandon_message(*receive(receiver))
    [again] = receive(receiver)
    receiver.complete_message(again)

    assert again.delivery_count == 1
    assert receiver.peek_messages(1, sequence_number=1) == []


def test_a_dead_letter_carries_its_reason(client, queue, send):
    send("x")
    receiver = client.get_queue_receiver(queue)

    receiver.dead_letter_message(*receive(receiver), reason="Bad", error_description="Très mauvais")

    [dead] = receive(client.get_queue_receiver(queue, sub_queue=ServiceBusSubQueue.DEAD_LETTER))
    assert (dead.dead_letter_reason, dead.dead_letter_error_description) == ("Bad", "Très mauvais")


def test_a_deferred_message_is_received_only_by_its_number_and_settled_in_each_way(client, queue, send, setup):
    send("a", "b")
    receiver = client.get_queue_receiver(queue)
    for message in receive(receiver, 2):
        receiver.defer_message(message)
    assert [message.state for message in receiver.peek_messages(2, sequence_number=1)] == [
        ServiceBusMessageState.DEFERRED
    ] * 2

    first, second = receiver.receive_deferred_messages([1, 2])
    receiver.abandon_message(first)
    receiver.complete_message(*receiver.receive_deferred_messages(1))
    receiver.dead_letter_message(second, reason="Late")

    counts = setup.get_queue_runtime_properties(queue)
    assert (counts.active_message_count, counts.dead_letter_message_count) == (0, 1)


def test_peeking_moves_on_and_locks_nothing(client, queue, send):
    send("a", "b", "c")
    receiver = client.get_queue_receiver(queue)

    assert bodies(receiver.peek_messages(2)) == ["a", "b"]
    assert bodies(receiver.peek_messages(2, sequence_number=3)) == ["c"]
    assert bodies(receive(receiver, 3)) == ["a", "b", "c"]


def test_a_lock_is_renewed(client, queue, send):
    send("x")
    receiver = client.get_queue_receiver(queue)
    [message] = receive(receiver)
    first = message.locked_until_utc

    assert receiver.renew_message_lock(message) > first


def test_a_scheduled_message_arrives_at_its_time_unless_it_is_cancelled(client, queue):
    sender, receiver = client.get_queue_sender(queue), client.get_queue_receiver(queue)
    now = datetime.now(UTC)
    numbers = sender.schedule_messages(ServiceBusMessage("never"), now + timedelta(hours=1))
    assert receiver.peek_messages(1)[0].state == ServiceBusMessageState.SCHEDULED

    sender.cancel_scheduled_messages(numbers)
    sender.schedule_messages(ServiceBusMessage("soon"), now + timedelta(seconds=0.5))

    assert bodies(receive(receiver)) == ["soon"]
    assert bodies(receiver.peek_messages(5, sequence_number=1)) == ["soon"]


def test_each_subscription_gets_a_copy_with_the_topics_number(client, setup, name):
    setup.create_topic(name)
    for subscription in ("audit", "billing"):
        setup.create_subscription(name, subscription)

    client.get_topic_sender(name).send_messages(ServiceBusMessage("x"))

    for subscription in ("audit", "billing"):
        [copy] = receive(client.get_subscription_receiver(name, subscription))
        assert (str(copy), copy.enqueued_sequence_number) == ("x", 1)
