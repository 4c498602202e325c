package sdktest

import (
	"net/http"
	"testing"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/to"
	"github.com/Azure/azure-sdk-for-go/sdk/messaging/azservicebus"
	"github.com/Azure/azure-sdk-for-go/sdk/messaging/azservicebus/admin"
)

func TestAQueueIsCreatedUpdatedListedAndDeleted(t *testing.T) {
	f := newQueue(t, &admin.QueueProperties{LockDuration: to.Ptr("PT45S"), UserMetadata: to.Ptr("<b>a & b</b>")})
	queue, err := f.admin.GetQueue(f.ctx, f.name, nil)
	f.NoError(err)
	queue.MaxDeliveryCount = to.Ptr[int32](7)

	updated, err := f.admin.UpdateQueue(f.ctx, f.name, queue.QueueProperties, nil)

	f.NoError(err)
	f.Equal(queue.QueueProperties, updated.QueueProperties)
	f.Equal("PT45S", *updated.LockDuration)
	page, err := f.admin.NewListQueuesPager(nil).NextPage(f.ctx)
	f.NoError(err)
	f.Contains(page.Queues, admin.QueueItem{QueueName: f.name, QueueProperties: updated.QueueProperties})
	_, err = f.admin.DeleteQueue(f.ctx, f.name, nil)
	f.NoError(err)
	gone, err := f.admin.GetQueue(f.ctx, f.name, nil)
	f.NoError(err)
	f.Nil(gone)
}

func TestRulesDecideWhatASubscriptionGets(t *testing.T) {
	f := newFixture(t)
	_, err := f.admin.CreateTopic(f.ctx, f.name, nil)
	f.NoError(err)
	_, err = f.admin.CreateSubscription(f.ctx, f.name, "s", nil)
	f.NoError(err)
	_, err = f.admin.DeleteRule(f.ctx, f.name, "s", "$Default", nil)
	f.NoError(err)
	rules := []admin.RuleProperties{
		{Name: "large", Filter: &admin.SQLFilter{Expression: "total > 5"}, Action: &admin.SQLAction{Expression: "SET a = 1"}},
		{Name: "two", Filter: &admin.CorrelationFilter{ApplicationProperties: map[string]any{"total": int32(2)}}},
	}
	for _, rule := range rules {
		_, err = f.admin.CreateRule(
			f.ctx, f.name, "s", &admin.CreateRuleOptions{Name: &rule.Name, Filter: rule.Filter, Action: rule.Action})
		f.NoError(err)
	}

	for _, total := range []int32{2, 3, 9} {
		f.send(&azservicebus.Message{ApplicationProperties: map[string]any{"total": total}})
	}

	page, err := f.admin.NewListRulesPager(f.name, "s", nil).NextPage(f.ctx)
	f.NoError(err)
	f.Len(page.Rules, 2)
	f.Equal(rules[0], page.Rules[0])
	f.EqualValues(2, page.Rules[1].Filter.(*admin.CorrelationFilter).ApplicationProperties["total"])
	counts, err := f.admin.GetSubscriptionRuntimeProperties(f.ctx, f.name, "s", nil)
	f.NoError(err)
	f.EqualValues(2, counts.ActiveMessageCount)
	receiver, err := f.client.NewReceiverForSubscription(f.name, "s", nil)
	f.NoError(err)
	f.EqualValues(9, f.receive(receiver, 2)[1].ApplicationProperties["total"])
}

func TestATopicAndItsSubscriptionAreUpdatedAndDeleted(t *testing.T) {
	f := newFixture(t)
	topic, err := f.admin.CreateTopic(f.ctx, f.name, nil)
	f.NoError(err)
	subscription, err := f.admin.CreateSubscription(f.ctx, f.name, "audit", nil)
	f.NoError(err)
	topic.UserMetadata = to.Ptr("events")
	subscription.MaxDeliveryCount = to.Ptr[int32](2)

	newTopic, err := f.admin.UpdateTopic(f.ctx, f.name, topic.TopicProperties, nil)
	f.NoError(err)
	newSubscription, err := f.admin.UpdateSubscription(f.ctx, f.name, "audit", subscription.SubscriptionProperties, nil)
	f.NoError(err)

	f.Equal(topic.TopicProperties, newTopic.TopicProperties)
	f.Equal(subscription.SubscriptionProperties, newSubscription.SubscriptionProperties)
	_, err = f.admin.DeleteSubscription(f.ctx, f.name, "audit", nil)
	f.NoError(err)
	counts, err := f.admin.GetTopicRuntimeProperties(f.ctx, f.name, nil)
	f.NoError(err)
	f.Zero(counts.SubscriptionCount)
	_, err = f.admin.DeleteTopic(f.ctx, f.name, nil)
	f.NoError(err)
}

func TestTheNamespaceHasATier(t *testing.T) {
	f := newFixture(t)

	namespace, err := f.admin.GetNamespaceProperties(f.ctx, nil)

	f.NoError(err)
	f.Equal("Standard", namespace.SKU)
}

func TestATakenNameIsAConflict(t *testing.T) {
	f := newQueue(t, nil)

	_, err := f.admin.CreateTopic(f.ctx, f.name, nil)

	var failure *azcore.ResponseError
	f.ErrorAs(err, &failure)
	f.Equal(http.StatusConflict, failure.StatusCode)
}
