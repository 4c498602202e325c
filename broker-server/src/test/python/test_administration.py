"""The administration client always speaks HTTPS. All that it is given here is the certificate to trust."""

from datetime import datetime, timedelta

import pytest
from azure.core.exceptions import HttpResponseError, ResourceExistsError, ResourceNotFoundError
from azure.servicebus import ServiceBusMessage
from azure.servicebus.management import CorrelationRuleFilter, SqlRuleAction, SqlRuleFilter

from support import receive


def test_a_queue_is_created_updated_listed_and_deleted(admin, name):
    settings = {
        "lock_duration": timedelta(seconds=45),
        "requires_session": True,
        "default_message_time_to_live": timedelta(days=2, hours=1),
        "dead_lettering_on_message_expiration": True,
        "user_metadata": "<b>a & b</b>",
    }

    admin.update_queue(admin.create_queue(name, **settings), max_delivery_count=7)

    queue = admin.get_queue(name)
    assert {setting: getattr(queue, setting) for setting in settings} == settings
    assert queue.max_delivery_count == 7
    assert name in [each.name for each in admin.list_queues()]
    admin.delete_queue(name)
    assert name not in [each.name for each in admin.list_queues_runtime_properties()]


def test_a_topic_and_its_subscription_are_created_updated_counted_and_deleted(admin, name, send):
    admin.update_topic(admin.create_topic(name), user_metadata="events")
    admin.update_subscription(name, admin.create_subscription(name, "audit"), max_delivery_count=2)
    send("x")

    assert admin.get_topic(name).user_metadata == "events"
    assert admin.get_topic_runtime_properties(name).subscription_count == 1
    assert [(each.name, each.max_delivery_count) for each in admin.list_subscriptions(name)] == [("audit", 2)]
    assert admin.get_subscription_runtime_properties(name, "audit").active_message_count == 1
    admin.delete_subscription(name, "audit")
    admin.delete_topic(name)
    assert name not in [each.name for each in admin.list_topics()]


def test_rules_decide_what_a_subscription_gets(admin, client, name, send):
    admin.create_topic(name)
    admin.create_subscription(name, "large")
    admin.delete_rule(name, "large", "$Default")
    rule = admin.create_rule(
        name, "large", "over", filter=SqlRuleFilter("total > @least", {"@least": 5}), action=SqlRuleAction("SET a = 1")
    )
    admin.update_rule(name, "large", rule, action=SqlRuleAction("SET seen = 2"))

    send(*(ServiceBusMessage(str(total), application_properties={"total": total}) for total in (3, 9)))

    [message] = receive(client.get_subscription_receiver(name, "large"))
    assert (str(message), message.application_properties[b"seen"]) == ("9", 2)
    assert [each.name for each in admin.list_rules(name, "large")] == ["over"]


def test_a_correlation_filters_values_read_back_as_they_were_given(admin, name):
    admin.create_topic(name)
    admin.create_subscription(name, "s")
    properties = {"text": "é", "count": 2, "price": 1.5, "rush": True, "due": datetime(2020, 7, 5, 11, 12, 13)}

    admin.create_rule(name, "s", "r", filter=CorrelationRuleFilter(label="paid", properties=properties))

    found = admin.get_rule(name, "s", "r").filter
    assert (found.label, found.properties) == ("paid", properties)


def test_the_namespace_has_a_tier(admin):
    assert admin.get_namespace_properties().messaging_sku == "Standard"


def test_what_is_missing_taken_or_invalid_is_reported(admin, queue):
    with pytest.raises(ResourceNotFoundError):
        admin.get_queue("absent")
    with pytest.raises(ResourceExistsError):
        admin.create_topic(queue)
    with pytest.raises(HttpResponseError, match="5 minutes"):
        admin.create_queue("slow", lock_duration=timedelta(hours=1))
