from datetime import UTC, datetime, timedelta

import pytest
from azure.servicebus import NEXT_AVAILABLE_SESSION, ServiceBusClient, ServiceBusMessage
from azure.servicebus.exceptions import OperationTimeoutError, SessionCannotBeLockedError

from support import PATIENCE, bodies, receive


@pytest.fixture
def chats(setup, name):
    return setup.create_queue(name, requires_session=True).name


def in_sessions(*texts):
    """Each text goes to the session of its first letter."""
    return [ServiceBusMessage(text, session_id=text[0]) for text in texts]


def test_a_session_gives_its_own_messages_in_order(client, chats, send):
    for message in in_sessions("a1", "b1", "a2"):
        send(message)

    with client.get_queue_receiver(chats, session_id="a") as receiver:
        assert bodies(receiver.peek_messages(5)) == ["a1", "a2"]
        for message in receive(receiver, 2):
            receiver.complete_message(message)
        assert receiver.peek_messages(5, sequence_number=1) == []


def test_the_next_available_session_is_accepted(client, chats, send):
    send(*in_sessions("b1"))

    with client.get_queue_receiver(chats, session_id=NEXT_AVAILABLE_SESSION, max_wait_time=PATIENCE) as receiver:
        assert receiver.session.session_id == "b"


def test_waiting_for_a_session_times_out(client, chats):
    receiver = client.get_queue_receiver(chats, session_id=NEXT_AVAILABLE_SESSION, max_wait_time=1)

    with pytest.raises(OperationTimeoutError), receiver:
        pass


def test_a_session_has_one_holder_at_a_time_and_its_state_goes_to_the_next(client, chats):
    with client.get_queue_receiver(chats, session_id="a") as first:
        assert first.session.get_state() is None
        first.session.set_state("step 2")
        with pytest.raises(SessionCannotBeLockedError), client.get_queue_receiver(chats, session_id="a"):
            pass

    with client.get_queue_receiver(chats, session_id="a") as second:
        assert second.session.get_state() == b"step 2"
        second.session.set_state(None)
        assert second.session.get_state() is None


def test_a_sessions_lock_is_renewed(client, chats):
    with client.get_queue_receiver(chats, session_id="a") as receiver:
        first = receiver.session.locked_until_utc

        assert abs(first - datetime.now(UTC) - timedelta(minutes=1)) < timedelta(seconds=PATIENCE)
        assert receiver.session.renew_lock() > first - timedelta(milliseconds=1)


def test_a_message_is_deferred_and_settled_within_its_session(client, chats, send, setup):
    send(*in_sessions("a1"))

    with client.get_queue_receiver(chats, session_id="a") as receiver:
        receiver.defer_message(*receive(receiver))
        receiver.peek_messages(1)
        receiver.dead_letter_message(*receiver.receive_deferred_messages(1))

    assert setup.get_queue_runtime_properties(chats).dead_letter_message_count == 1


def test_iterating_an_idle_session_for_as_long_as_its_lock_ends_quietly(client, setup, name):
    setup.create_queue(name, requires_session=True, lock_duration=timedelta(seconds=2))

    with client.get_queue_receiver(name, session_id="a", max_wait_time=2) as receiver:
        assert list(receiver) == []


@pytest.mark.skipif(not hasattr(ServiceBusClient, "list_queue_sessions"), reason="This SDK cannot list sessions.")
def test_sessions_are_listed(client, chats, send):
    for message in in_sessions("a1", "b1"):
        send(message)

    assert sorted(client.list_queue_sessions(chats)) == ["a", "b"]
