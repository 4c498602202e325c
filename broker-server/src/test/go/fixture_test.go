package sdktest

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/messaging/azservicebus"
	"github.com/Azure/azure-sdk-for-go/sdk/messaging/azservicebus/admin"
	"github.com/stretchr/testify/require"
)

var noRetries = azservicebus.RetryOptions{MaxRetries: -1}

// fixture is one test's clients, and the name of an entity that no other test uses.
type fixture struct {
	*require.Assertions
	ctx    context.Context
	name   string
	client *azservicebus.Client
	admin  *admin.Client
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	t.Cleanup(cancel)
	f := &fixture{Assertions: require.New(t), ctx: ctx, name: strings.ToLower(t.Name())}

	var err error
	f.client, err = azservicebus.NewClientFromConnectionString(
		connectionString, &azservicebus.ClientOptions{RetryOptions: noRetries})
	f.NoError(err)
	t.Cleanup(func() { f.NoError(f.client.Close(ctx)) })

	// The administration client always speaks HTTPS, and an HTTP client is Go's way to say what to trust.
	trusting := &http.Client{Transport: &http.Transport{TLSClientConfig: trust}}
	f.admin, err = admin.NewClientFromConnectionString(
		tlsConnectionString, &admin.ClientOptions{ClientOptions: azcore.ClientOptions{Transport: trusting}})
	f.NoError(err)
	return f
}

func newQueue(t *testing.T, properties *admin.QueueProperties) *fixture {
	f := newFixture(t)
	_, err := f.admin.CreateQueue(f.ctx, f.name, &admin.CreateQueueOptions{Properties: properties})
	f.NoError(err)
	return f
}

func (f *fixture) sender() *azservicebus.Sender {
	sender, err := f.client.NewSender(f.name, nil)
	f.NoError(err)
	return sender
}

func (f *fixture) receiver(options *azservicebus.ReceiverOptions) *azservicebus.Receiver {
	receiver, err := f.client.NewReceiverForQueue(f.name, options)
	f.NoError(err)
	return receiver
}

func (f *fixture) send(messages ...*azservicebus.Message) {
	sender := f.sender()
	for _, message := range messages {
		f.NoError(sender.SendMessage(f.ctx, message, nil))
	}
}

type messageSource interface {
	ReceiveMessages(context.Context, int, *azservicebus.ReceiveMessagesOptions) ([]*azservicebus.ReceivedMessage, error)
}

// receive gets exactly this many messages, which the SDK may hand over in several parts.
func (f *fixture) receive(source messageSource, count int) []*azservicebus.ReceivedMessage {
	var messages []*azservicebus.ReceivedMessage
	for len(messages) < count {
		more, err := source.ReceiveMessages(f.ctx, count-len(messages), nil)
		f.NoError(err)
		messages = append(messages, more...)
	}
	return messages
}

func (f *fixture) counts() admin.QueueRuntimeProperties {
	response, err := f.admin.GetQueueRuntimeProperties(f.ctx, f.name, nil)
	f.NoError(err)
	return response.QueueRuntimeProperties
}

func (f *fixture) hasCode(err error, code azservicebus.Code) {
	var failure *azservicebus.Error
	f.ErrorAs(err, &failure)
	f.Equal(code, failure.Code)
}

func text(body string) *azservicebus.Message {
	return &azservicebus.Message{Body: []byte(body)}
}

func bodies(messages []*azservicebus.ReceivedMessage) []string {
	var texts []string
	for _, message := range messages {
		texts = append(texts, string(message.Body))
	}
	return texts
}
