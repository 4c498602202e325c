package sdktest

import (
	"strings"
	"testing"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/to"
	"github.com/Azure/azure-sdk-for-go/sdk/messaging/azservicebus"
	"github.com/Azure/azure-sdk-for-go/sdk/messaging/azservicebus/admin"
)

func TestAMissingEntityIsNotFound(t *testing.T) {
	f := newFixture(t)

	f.ErrorContains(f.sender().SendMessage(f.ctx, text("x"), nil), "amqp:not-found")
	_, err := f.receiver(nil).ReceiveMessages(f.ctx, 1, nil)
	f.ErrorContains(err, "amqp:not-found")
}

func TestADisabledQueueSaysSo(t *testing.T) {
	f := newQueue(t, &admin.QueueProperties{Status: to.Ptr(admin.EntityStatusSendDisabled)})

	f.ErrorContains(f.sender().SendMessage(f.ctx, text("x"), nil), "com.microsoft:entity-disabled")
}

func TestAnOversizedMessageIsRefused(t *testing.T) {
	f := newQueue(t, nil)

	err := f.sender().SendMessage(f.ctx, &azservicebus.Message{Body: make([]byte, 300_000)}, nil)

	f.ErrorIs(err, azservicebus.ErrMessageTooLarge)
}

func TestSettlingAfterTheLockHasExpiredIsLockLost(t *testing.T) {
	f := newQueue(t, &admin.QueueProperties{LockDuration: to.Ptr("PT1S")})
	f.send(text("x"))
	slow := f.receiver(nil)
	message := f.receive(slow, 1)[0]

	f.receive(f.receiver(&azservicebus.ReceiverOptions{ReceiveMode: azservicebus.ReceiveModeReceiveAndDelete}), 1)

	f.hasCode(slow.CompleteMessage(f.ctx, message, nil), azservicebus.CodeLockLost)
}

func TestAWrongKeyIsRefused(t *testing.T) {
	f := newQueue(t, nil)
	f.NoError(f.client.Close(f.ctx))
	var err error
	f.client, err = azservicebus.NewClientFromConnectionString(
		strings.Replace(connectionString, key, "guess", 1), &azservicebus.ClientOptions{RetryOptions: noRetries})
	f.NoError(err)

	f.hasCode(f.sender().SendMessage(f.ctx, text("x"), nil), azservicebus.CodeUnauthorizedAccess)
}
