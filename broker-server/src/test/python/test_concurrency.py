"""When the SDK sends from several threads or tasks at once, it gives two transfers the same delivery id."""

import asyncio
import time
from datetime import UTC, datetime, timedelta

from azure.servicebus import AutoLockRenewer, ServiceBusClient, ServiceBusMessage, aio

from support import PATIENCE, bodies, receive

# The SDK renews after a quarter of so short a lock, which leaves it the rest to do so in.
LOCK = timedelta(seconds=12)


def test_a_renewer_keeps_the_locks_of_several_messages(server, setup, name):
    setup.create_queue(name, lock_duration=LOCK)
    with ServiceBusClient.from_connection_string(server.connection_string) as client, AutoLockRenewer() as renewer:
        client.get_queue_sender(name).send_messages([ServiceBusMessage(str(number)) for number in range(5)])
        receiver = client.get_queue_receiver(name, auto_lock_renewer=renewer)
        messages = receive(receiver, 5)
        first_deadline = max(message.locked_until_utc for message in messages)

        for message in messages:
            while message.locked_until_utc <= first_deadline:
                assert datetime.now(UTC) < first_deadline, message.auto_renew_error
                time.sleep(0.1)
        for message in messages:
            receiver.complete_message(message)

        assert receiver.peek_messages(5, sequence_number=1) == []


def test_ten_peeks_at_once_are_all_answered(server, queue):
    async def peek_ten_times():
        async with aio.ServiceBusClient.from_connection_string(server.connection_string, retry_total=0) as client:
            await client.get_queue_sender(queue).send_messages(ServiceBusMessage("x"))
            receiver = client.get_queue_receiver(queue)
            await receiver.peek_messages(1)
            return await asyncio.gather(
                *(receiver.peek_messages(1, sequence_number=1, timeout=PATIENCE) for _ in range(10))
            )

    assert [bodies(page) for page in asyncio.run(peek_ten_times())] == [["x"]] * 10
